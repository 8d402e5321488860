package dev.mortise.types.list;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.list.ListModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.IndexRange;
import dev.mortise.api.Registry;

/** Looking at a list by index. */
final class ReadCommands {
    private ReadCommands() {}

    static void register(Registry registry) {
        registry.read("LLEN")
                .key("key")
                .flags(FAST)
                .summary("Returns the number of elements.")
                .run(ReadCommands::length);
        registry.read("LINDEX")
                .key("key")
                .syntax("index:integer")
                .summary("Returns the element at an index.")
                .run(ReadCommands::index);
        registry.read("LRANGE")
                .key("key")
                .integer("start")
                .integer("stop")
                .summary("Returns the elements between two indexes.")
                .run(ReadCommands::range);
        registry.read("LPOS")
                .key("key")
                .string("element")
                .syntax(PositionQuery.SYNTAX)
                .summary("Returns the indexes at which an element is.")
                .run(ReadCommands::positions);
    }

    private static void length(Call call) {
        ListValue list = call.keys().read(call.args().next(), TYPE);
        call.reply().integer(list == null ? 0 : list.size());
    }

    /** As in Redis, the index is not checked if there is no list. */
    private static void index(Call call) {
        ListValue list = call.keys().read(call.args().next(), TYPE);
        int index = list == null ? -1 : list.resolve(call.args().nextLong());
        call.reply().bulk(list == null || index < 0 ? null : list.elements().get(index));
    }

    private static void range(Call call) {
        Arguments args = call.args();
        ListValue list = call.keys().readOrNew(args.next(), TYPE);
        IndexRange range = IndexRange.of(args.nextLong(), args.nextLong(), list.size());
        call.reply().array(range.count());
        list.forEachElement((int) range.start(), range.count(), call.reply()::bulk);
    }

    private static void positions(Call call) {
        Bytes key = call.args().next();
        Bytes element = call.args().next();
        PositionQuery query = new PositionQuery(call.args());
        query.answer(call.keys().readOrNew(key, TYPE), element, call.reply());
    }
}
