package dev.mortise.types.zset;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.api.ScoredElements;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.ScoreTreeBuilder;
import dev.mortise.types.collection.CountLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Unions, intersections and differences. */
final class AlgebraCommands {
    private static final String KEYS = "numkeys:integer key:key...";
    private static final String WEIGHTS = " [WEIGHTS weight:double...] [AGGREGATE <SUM|MIN|MAX|COUNT>]";

    private AlgebraCommands() {}

    static void register(Registry registry) {
        register(registry, "ZUNION", Combination.Operation.UNION, "the members of any of the sets");
        register(registry, "ZINTER", Combination.Operation.INTERSECTION, "the members of all of the sets");
        register(registry, "ZDIFF", Combination.Operation.DIFFERENCE, "the members of the first set that no other has");
        registry.read("ZINTERCARD")
                .syntax(KEYS + " [LIMIT limit:integer]")
                .summary("Counts the members of all of the sets.")
                .run(AlgebraCommands::countCommon);
    }

    private static void register(Registry registry, String name, Combination.Operation operation, String result) {
        String syntax = operation == Combination.Operation.DIFFERENCE ? KEYS : KEYS + WEIGHTS;
        registry.read(name)
                .syntax(syntax + " [WITHSCORES]")
                .summary("Returns " + result + ".")
                .run(call -> combine(call, operation, null));
        registry.write(name + "STORE")
                .uses(KeyUse.WRITE, KeyUse.READ)
                .key("destination")
                .syntax(syntax)
                .summary("Stores " + result + ".")
                .run(call -> combine(call, operation, call.args().next()));
    }

    private static void combine(Call call, Combination.Operation operation, @Nullable Bytes destination) {
        Arguments args = call.args();
        List<ScoredElements> sets = readSets(call);
        double[] weights = unitWeights(sets);
        Combination.Aggregate aggregate = Combination.Aggregate.SUM;
        boolean weighs = operation != Combination.Operation.DIFFERENCE;
        boolean withScores = false;
        while (args.hasNext()) {
            if (weighs && args.remaining() > sets.size() && args.nextIs("WEIGHTS")) {
                Arrays.setAll(weights, i -> args.nextDouble("ERR weight value is not a float"));
            } else if (weighs && args.nextIs("AGGREGATE")) {
                aggregate = args.nextChoice(Combination.Aggregate.class);
            } else if (destination == null && args.nextIs("WITHSCORES")) {
                withScores = true;
            } else {
                throw CommandException.syntax();
            }
        }
        List<Combination.Entry> entries = new Combination(sets, weights, aggregate).sorted(operation);
        if (destination == null) {
            EntryReply reply = EntryReply.start(call.reply(), entries.size(), withScores);
            entries.forEach(entry -> reply.accept(entry.member, entry.score));
        } else {
            SortedSetModule.store(call, destination, toSet(entries, call.settings()));
        }
    }

    private static ZSet toSet(List<Combination.Entry> sorted, SettingValues settings) {
        if (sorted.size() <= settings.get(SortedSetModule.MAX_PACKED_ENTRIES)) {
            ZSet set = new ZSet();
            sorted.forEach(entry -> set.put(entry.member, entry.score));
            return set;
        }
        ScoreTreeBuilder tree = new ScoreTreeBuilder(member -> {
            throw new IllegalStateException("a member is in the result twice");
        });
        sorted.reversed().forEach(entry -> tree.add(entry.member, entry.score + 0.0));
        return new ZSet(tree.build());
    }

    private static void countCommon(Call call) {
        List<ScoredElements> sets = readSets(call);
        long limit = CountLimit.read(call.args());
        Combination combination = new Combination(sets, unitWeights(sets), Combination.Aggregate.COUNT);
        call.reply().integer(combination.countCommon(limit));
    }

    private static List<ScoredElements> readSets(Call call) {
        long count = call.args().nextLong();
        if (count < 1) {
            throw new CommandException(
                    "ERR at least 1 input key is needed for '" + call.args().command() + "' command");
        }
        List<ScoredElements> sets = new ArrayList<>();
        for (Bytes key : call.args().next(count)) {
            sets.add(Objects.requireNonNullElseGet(call.keys().readAs(key, ScoredElements.class), ZSet::new));
        }
        return sets;
    }

    private static double[] unitWeights(List<ScoredElements> sets) {
        double[] weights = new double[sets.size()];
        Arrays.fill(weights, 1);
        return weights;
    }
}
