package dev.mortise.types.list;

import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.list.ListModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.IndexRange;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.structures.End;
import dev.mortise.structures.PackedDeque;
import dev.mortise.types.collection.Changes;

/** Changing a list anywhere. */
final class EditCommands {
    private enum Place {
        BEFORE,
        AFTER
    }

    private EditCommands() {}

    static void register(Registry registry) {
        registry.write("LSET")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("index:integer element")
                .summary("Replaces the element at an index.")
                .run(EditCommands::set);
        registry.write("LINSERT")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("<BEFORE|AFTER> pivot element")
                .summary("Adds an element next to another.")
                .run(EditCommands::insert);
        registry.write("LREM")
                .uses(KeyUse.WRITE)
                .key("key")
                .integer("count")
                .string("element")
                .flags(SHRINKS)
                .summary("Removes the elements that equal one.")
                .run(EditCommands::remove);
        registry.write("LTRIM")
                .uses(KeyUse.WRITE)
                .key("key")
                .integer("start")
                .integer("stop")
                .flags(SHRINKS)
                .summary("Keeps only the elements between two indexes.")
                .run(EditCommands::trim);
    }

    private static void set(Call call) {
        Bytes key = call.args().next();
        ListValue list = call.keys().read(key, TYPE);
        if (list == null) {
            throw new CommandException("ERR no such key");
        }
        int index = list.resolve(call.args().nextLong());
        if (index < 0) {
            throw new CommandException("ERR index out of range");
        }
        call.keys().writeOrCreate(key, TYPE).elements().set(index, call.args().next());
        call.reply().ok();
    }

    private static void insert(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        int offset = args.nextChoice(Place.class) == Place.AFTER ? 1 : 0;
        PackedDeque elements = call.keys().writeOrCreate(key, TYPE).elements();
        int pivot = elements.indexOf(args.next());
        if (pivot < 0) {
            call.keys().leaveUnchanged(key);
            call.reply().integer(elements.size() == 0 ? 0 : -1);
        } else {
            elements.insert(pivot + offset, args.next());
            call.reply().integer(elements.size());
        }
    }

    private static void remove(Call call) {
        Bytes key = call.args().next();
        long count = Direction.nextCount(call.args());
        PackedDeque elements = call.keys().writeOrCreate(key, TYPE).elements();
        int removed = elements.remove(
                Direction.startOf(count), call.args().next(), count == 0 ? Long.MAX_VALUE : Math.abs(count));
        Changes.replyWithCount(call, key, removed);
    }

    /** Even a trim that removes nothing is a write, as in Redis: it has an event, and {@code WATCH} sees it. */
    private static void trim(Call call) {
        Arguments args = call.args();
        ListValue list = call.keys().write(args.next(), TYPE);
        if (list != null) {
            IndexRange kept = IndexRange.of(args.nextLong(), args.nextLong(), list.size());
            list.elements().drop(End.HEAD, (int) kept.start());
            list.elements().drop(End.TAIL, list.size() - kept.count());
        }
        call.reply().ok();
    }
}
