package dev.mortise.types.set;

import static dev.mortise.types.set.SetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Handler;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.structures.BytesSet;
import dev.mortise.types.collection.CountLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Unions, intersections and differences. */
final class SetAlgebraCommands {
    private SetAlgebraCommands() {}

    static void register(Registry registry) {
        register(
                registry,
                "SUNION",
                "the members of any of the sets",
                SetAlgebraCommands::replyWithUnion,
                MemberSet::union);
        register(
                registry,
                "SINTER",
                "the members of all of the sets",
                sets -> Selection.intersection(sets, Long.MAX_VALUE));
        register(registry, "SDIFF", "the members of the first set that no other has", Selection::difference);
        registry.read("SINTERCARD")
                .syntax("numkeys:integer key:key... [LIMIT limit:integer]")
                .summary("Counts the members of all of the sets.")
                .run(SetAlgebraCommands::countCommon);
    }

    private static void register(
            Registry registry, String name, String result, Function<List<BytesSet>, Selection> select) {
        register(
                registry,
                name,
                result,
                call -> select.apply(readRest(call)).reply(call.reply()),
                select.andThen(Selection::toSet));
    }

    private static void register(
            Registry registry,
            String name,
            String result,
            Handler replier,
            Function<List<BytesSet>, MemberSet> combine) {
        registry.read(name).keys("key").summary("Returns " + result + ".").run(replier);
        registry.write(name + "STORE")
                .uses(KeyUse.WRITE, KeyUse.READ)
                .key("destination")
                .keys("key")
                .summary("Stores " + result + ".")
                .run(call -> {
                    Bytes destination = call.args().next();
                    MemberSet set = combine.apply(readRest(call));
                    call.reply().integer(set.size());
                    call.keys().put(destination, TYPE, set);
                });
    }

    private static void replyWithUnion(Call call) {
        MemberSet union = MemberSet.union(readRest(call));
        union.applyLimits(call.settings()); // As in Redis, a few integers come out in order.
        SetModule.replyWithAll(call.reply(), union.members());
    }

    private static void countCommon(Call call) {
        Arguments args = call.args();
        long count = args.nextAtLeast(1, "ERR numkeys should be greater than 0");
        if (count > args.remaining()) {
            throw new CommandException("ERR Number of keys can't be greater than number of args");
        }
        List<Bytes> keys = args.next(count);
        long limit = CountLimit.read(args);
        call.reply().integer(Selection.intersection(read(call, keys), limit).size());
    }

    private static List<BytesSet> readRest(Call call) {
        List<BytesSet> sets = new ArrayList<>();
        while (call.args().hasNext()) {
            sets.add(SetModule.read(call, call.args().next()));
        }
        return sets;
    }

    private static List<BytesSet> read(Call call, List<Bytes> keys) {
        return keys.stream().map(key -> SetModule.read(call, key)).toList();
    }
}
