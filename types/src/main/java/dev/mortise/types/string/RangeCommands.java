package dev.mortise.types.string;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.string.StringModule.TYPE;
import static dev.mortise.types.string.StringModule.read;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import java.util.List;
import java.util.Objects;

/** Reading and editing parts of strings. */
final class RangeCommands {
    private RangeCommands() {}

    static void register(Registry registry) {
        registry.write("APPEND")
                .uses(KeyUse.WRITE)
                .key("key")
                .string("value")
                .flags(FAST)
                .summary("Adds to the end of a string.")
                .run(RangeCommands::append);
        registry.write("SETRANGE")
                .uses(KeyUse.WRITE)
                .key("key")
                .integer("offset")
                .string("value")
                .summary("Overwrites part of a string.")
                .run(RangeCommands::setRange);
        for (String name : List.of("GETRANGE", "SUBSTR")) {
            registry.read(name)
                    .key("key")
                    .integer("start")
                    .integer("end")
                    .summary("Returns part of a string.")
                    .run(RangeCommands::getRange);
        }
    }

    private static void append(Call call) {
        Bytes key = call.args().next();
        Bytes tail = call.args().next();
        Bytes old = read(call, key);
        if (old == null) {
            call.keys().put(key, TYPE, StringValue.ofArgument(tail));
            call.reply().integer(tail.length());
        } else {
            edit(call, key, old.length(), tail);
        }
    }

    private static void setRange(Call call) {
        Bytes key = call.args().next();
        long offset = call.args().nextLong();
        Bytes bytes = call.args().next();
        if (offset < 0) {
            throw new CommandException("ERR offset is out of range");
        }
        Bytes old = read(call, key);
        if (bytes.isEmpty()) {
            call.reply().integer(old == null ? 0 : old.length());
        } else {
            edit(call, key, offset, bytes);
        }
    }

    private static void edit(Call call, Bytes key, long offset, Bytes bytes) {
        StringValue.checkFits(call, offset, bytes.length());
        StringValue value = call.keys().writeOrCreate(key, TYPE);
        value.write((int) offset, bytes);
        call.reply().integer(value.length());
    }

    /** Unlike the ranges of other types, an end before the first byte counts as the first byte. */
    private static void getRange(Call call) {
        Bytes key = call.args().next();
        long start = call.args().nextLong();
        long end = call.args().nextLong();
        Bytes value = Objects.requireNonNullElse(read(call, key), Bytes.EMPTY);
        long first = Math.max(0, start < 0 ? start + value.length() : start);
        long last = Math.min(value.length() - 1, Math.max(0, end < 0 ? end + value.length() : end));
        boolean empty = first > last || (start < 0 && end < 0 && start > end);
        call.reply().bulk(empty ? Bytes.EMPTY : value.slice((int) first, (int) last + 1));
    }
}
