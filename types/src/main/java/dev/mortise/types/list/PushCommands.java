package dev.mortise.types.list;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.list.ListModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.structures.End;

/** Adding elements at either end. */
final class PushCommands {
    private PushCommands() {}

    static void register(Registry registry) {
        declare(registry, "LPUSH", Side.LEFT)
                .summary("Adds elements at the head.")
                .run(call -> push(call, End.HEAD));
        declare(registry, "RPUSH", Side.RIGHT)
                .summary("Adds elements at the tail.")
                .run(call -> push(call, End.TAIL));
        declare(registry, "LPUSHX", Side.LEFT)
                .summary("Adds elements at the head of a list that exists.")
                .run(call -> pushIfPresent(call, End.HEAD));
        declare(registry, "RPUSHX", Side.RIGHT)
                .summary("Adds elements at the tail of a list that exists.")
                .run(call -> pushIfPresent(call, End.TAIL));
    }

    private static CommandBuilder declare(Registry registry, String name, Side side) {
        return registry.write(name)
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("element")
                .flags(FAST)
                .event(side.push);
    }

    private static void push(Call call, End end) {
        pushAll(call, call.keys().writeOrCreate(call.args().next(), TYPE), end);
    }

    private static void pushIfPresent(Call call, End end) {
        ListValue list = call.keys().write(call.args().next(), TYPE);
        if (list == null) {
            call.reply().integer(0);
        } else {
            pushAll(call, list, end);
        }
    }

    private static void pushAll(Call call, ListValue list, End end) {
        Arguments args = call.args();
        while (args.hasNext()) {
            list.elements().push(end, args.next());
        }
        call.reply().integer(list.size());
    }
}
