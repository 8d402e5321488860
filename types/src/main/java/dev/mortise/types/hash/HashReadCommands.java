package dev.mortise.types.hash;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.hash.HashModule.FIRST_FIELD;
import static dev.mortise.types.hash.HashModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.structures.BytesMap;
import dev.mortise.structures.BytesSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reading fields by name, or all of them. */
final class HashReadCommands {
    private HashReadCommands() {}

    static void register(Registry registry) {
        ofField(registry, "HGET", "Returns a field's value.")
                .run(call -> call.reply().bulk(value(call)));
        ofField(registry, "HEXISTS", "Says whether a hash has a field.")
                .run(call -> call.reply().integer(value(call) != null));
        ofField(registry, "HSTRLEN", "Returns the length of a field's value.")
                .run(call -> call.reply()
                        .integer(Objects.requireNonNullElse(value(call), Bytes.EMPTY)
                                .length()));
        registry.read("HMGET")
                .key("key")
                .strings("field")
                .flags(FAST)
                .summary("Returns several fields' values.")
                .prefetch(TYPE, FIRST_FIELD)
                .run(HashReadCommands::values);
        registry.read("HLEN")
                .key("key")
                .flags(FAST)
                .summary("Counts the fields.")
                .run(call -> call.reply().integer(read(call).size()));
        registry.read("HKEYS").key("key").summary("Returns every field.").run(call -> all(call, true, false));
        registry.read("HVALS").key("key").summary("Returns every value.").run(call -> all(call, false, true));
        registry.read("HGETALL")
                .key("key")
                .summary("Returns every field with its value.")
                .run(call -> all(call, true, true));
    }

    private static CommandBuilder ofField(Registry registry, String name, String summary) {
        return registry.read(name)
                .key("key")
                .string("field")
                .flags(FAST)
                .summary(summary)
                .prefetch(TYPE, FIRST_FIELD);
    }

    private static BytesMap read(Call call) {
        return HashModule.read(call, call.args().next()).fields();
    }

    private static @Nullable Bytes value(Call call) {
        return read(call).get(call.args().next());
    }

    private static void values(Call call) {
        BytesMap fields = read(call);
        Arguments args = call.args();
        Reply reply = call.reply();
        reply.array(args.remaining());
        while (args.hasNext()) {
            // Not through get: a view that may be null would have to be allocated.
            long position = fields.find(args.next());
            if (position == BytesSet.NONE) {
                reply.nil();
            } else {
                reply.bulk(fields.valueAt(position));
            }
        }
    }

    private static void all(Call call, boolean withFields, boolean withValues) {
        BytesMap fields = read(call);
        Reply reply = call.reply();
        if (withFields && withValues) {
            reply.map(fields.size());
        } else {
            reply.array(fields.size());
        }
        for (long position = fields.first(); position != BytesSet.NONE; position = fields.next(position)) {
            if (withFields) {
                reply.bulk(fields.keyAt(position));
            }
            if (withValues) {
                reply.bulk(fields.valueAt(position));
            }
        }
    }
}
