package dev.mortise.types.list;

import static dev.mortise.api.CommandFlag.BLOCKING;
import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.list.ListModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.structures.End;
import dev.mortise.types.pop.MultiKeyPops;

/** Taking elements from either end. */
final class PopCommands {
    private static final MultiKeyPops<ListValue, Side> MULTI_KEY =
            new MultiKeyPops<>(TYPE, Side.class, PopCommands::popMany);

    private PopCommands() {}

    static void register(Registry registry) {
        registry.write("LPOP")
                .key("key")
                .syntax("[count:integer]")
                .flags(FAST, SHRINKS)
                .summary("Removes and returns the first elements.")
                .run(call -> pop(call, End.HEAD));
        registry.write("RPOP")
                .key("key")
                .syntax("[count:integer]")
                .flags(FAST, SHRINKS)
                .summary("Removes and returns the last elements.")
                .run(call -> pop(call, End.TAIL));
        registry.write("LMPOP")
                .syntax("numkeys:integer key:key... <LEFT|RIGHT> [COUNT count:integer]")
                .flags(SHRINKS)
                .summary("Pops from the first of several lists that exists.")
                .run(MULTI_KEY::popMany);
        registry.write("BLMPOP")
                .syntax("timeout:double numkeys:integer key:key... <LEFT|RIGHT> [COUNT count:integer]")
                .flags(SHRINKS, BLOCKING)
                .summary("Pops from the first of several lists that exists, or waits for one.")
                .run(MULTI_KEY::popManyOrWait);
        registry.write("BLPOP")
                .keys("key")
                .syntax("timeout:double")
                .flags(SHRINKS, BLOCKING)
                .summary("Pops the first element of the first list that exists, or waits for one.")
                .run(call -> MULTI_KEY.popOneOrWait(call, (key, list) -> popOne(call, key, Side.LEFT)));
        registry.write("BRPOP")
                .keys("key")
                .syntax("timeout:double")
                .flags(SHRINKS, BLOCKING)
                .summary("Pops the last element of the first list that exists, or waits for one.")
                .run(call -> MULTI_KEY.popOneOrWait(call, (key, list) -> popOne(call, key, Side.RIGHT)));
    }

    private static void pop(Call call, End end) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.hasNext()) {
            popCounted(call, key, end);
            return;
        }
        ListValue list = call.keys().write(key, TYPE);
        if (list == null) {
            call.reply().nil();
        } else {
            takeOne(call, list, end);
        }
    }

    private static void popCounted(Call call, Bytes key, End end) {
        Arguments args = call.args();
        if (args.remaining() > 1) {
            throw CommandException.wrongArity(args.command());
        }
        long count = args.nextAtLeast(0, "ERR value is out of range, must be positive");
        ListValue list = call.keys().read(key, TYPE);
        if (list == null) {
            call.reply().nilArray();
        } else if (count == 0) {
            call.reply().array(0);
        } else {
            take(call, key, list, end, count);
        }
    }

    private static void popOne(Call call, Bytes key, Side side) {
        call.reply().array(2);
        call.reply().bulk(key);
        takeOne(call, call.keys().writeOrCreate(key, TYPE), side.end);
        call.event(TYPE, side.pop, key);
        call.logAs(side.pop, key);
    }

    private static void popMany(Call call, Bytes key, ListValue list, Side side, long count) {
        take(call, key, list, side.end, count);
        call.event(TYPE, side.pop, key);
        call.logAs(side.pop, key, count);
    }

    private static void takeOne(Call call, ListValue list, End end) {
        call.reply().bulk(list.elements().peek(end));
        list.elements().drop(end, 1);
    }

    /** The reply comes first, so that nothing is taken if it is too large. */
    private static void take(Call call, Bytes key, ListValue list, End end, long wanted) {
        int count = (int) Math.min(wanted, list.size());
        call.reply().array(count);
        list.elements().forEach(end, 0, count, call.reply()::bulk);
        call.keys().writeOrCreate(key, TYPE).elements().drop(end, count);
    }
}
