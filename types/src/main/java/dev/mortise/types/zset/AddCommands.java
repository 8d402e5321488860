package dev.mortise.types.zset;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;

/** Adding members and changing their scores. */
final class AddCommands {
    private AddCommands() {}

    static void register(Registry registry) {
        registry.write("ZADD")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("[NX|XX] [GT|LT] [CH] [INCR] <score:double member>...")
                .flags(FAST)
                .summary("Adds members, or changes their scores.")
                .prefetch(TYPE, new ZSetPrefetcher(AddCommands::firstScore))
                .run(call -> add(call, false));
        registry.write("ZINCRBY")
                .key("key")
                .syntax("increment:double member")
                .flags(FAST)
                .summary("Adds to a member's score.")
                .prefetch(TYPE, new ZSetPrefetcher(AddCommands::skipIncrement))
                .run(call -> add(call, true));
    }

    private static void add(Call call, boolean increments) {
        Arguments args = call.args();
        Bytes key = args.next();
        AddOptions options = AddOptions.read(args, increments);
        if (!args.hasNext() || args.remaining() % 2 != 0) {
            throw CommandException.syntax();
        }
        options.check(args.remaining() / 2);
        options.addAll(call, key, args.remaining() / 2, Arguments::nextDouble);
    }

    private static double firstScore(Arguments args) {
        return AddOptions.read(args, false).increments() ? skipIncrement(args) : args.nextDouble();
    }

    private static double skipIncrement(Arguments args) {
        args.next();
        return Double.NaN;
    }
}
