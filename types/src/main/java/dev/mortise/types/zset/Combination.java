package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.ScoredElements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;

/** Sorted sets, or other values with scores, with their weights, and the ways to combine them into one. */
final class Combination {
    enum Operation {
        UNION,
        INTERSECTION,
        DIFFERENCE
    }

    enum Aggregate {
        SUM,
        MIN,
        MAX,
        COUNT
    }

    /** A member of the result. */
    static final class Entry {
        final Bytes member;
        double score;

        Entry(Bytes member, double score) {
            this.member = member;
            this.score = score;
        }
    }

    private record Input(ScoredElements set, double weight) {}

    private final List<Input> inputs = new ArrayList<>();
    private final Aggregate aggregate;

    Combination(List<ScoredElements> sets, double[] weights, Aggregate aggregate) {
        this.aggregate = aggregate;
        for (int i = 0; i < weights.length; i++) {
            inputs.add(new Input(sets.get(i), weights[i]));
        }
    }

    /** Returns the result in the order of a sorted set. */
    List<Entry> sorted(Operation operation) {
        List<Entry> entries = switch (operation) {
            case UNION -> union();
            case INTERSECTION -> intersection();
            case DIFFERENCE -> difference();
        };
        entries.sort((left, right) ->
                left.score == right.score ? left.member.compareTo(right.member) : left.score < right.score ? -1 : 1);
        return entries;
    }

    private List<Entry> union() {
        Map<Bytes, Entry> entries = new LinkedHashMap<>();
        for (Input input : smallestFirst()) {
            input.set.forEach((member, score) -> {
                double weighted = zeroIfNaN(weighted(input, score));
                Entry known = entries.putIfAbsent(member, new Entry(member, weighted));
                if (known != null) {
                    known.score = combine(known.score, weighted);
                }
            });
        }
        return new ArrayList<>(entries.values());
    }

    private List<Entry> intersection() {
        List<Entry> entries = new ArrayList<>();
        intersect(Long.MAX_VALUE, (member, score) -> entries.add(new Entry(member, score)));
        return entries;
    }

    /** Stops at {@code limit} members. */
    long countCommon(long limit) {
        return Math.min(limit, intersect(limit, (member, score) -> {}));
    }

    private long intersect(long enough, ObjDoubleConsumer<Bytes> visitor) {
        List<Input> ordered = smallestFirst();
        Input smallest = ordered.getFirst();
        return Sieve.run(smallest.set, enough, visitor, sieve -> {
            sieve.rescore(score -> zeroIfNaN(weighted(smallest, score)));
            for (Input other : ordered.subList(1, ordered.size())) {
                sieve.keepPresent(other.set, (total, score) -> combine(total, weighted(other, score)));
            }
        });
    }

    /** Walks the first set or the others, whichever is less work. */
    private List<Entry> difference() {
        ScoredElements first = inputs.get(0).set;
        List<ScoredElements> others = new ArrayList<>();
        Set<Bytes> excluded = new HashSet<>();
        for (Input input : inputs.subList(1, inputs.size())) {
            if (input.set.size() < first.size() / 2) {
                input.set.forEach((member, score) -> excluded.add(member));
            } else {
                others.add(input.set);
            }
        }
        List<Entry> entries = new ArrayList<>();
        Sieve.run(
                first,
                Long.MAX_VALUE,
                (member, score) -> {
                    if (excluded.isEmpty() || !excluded.contains(member)) {
                        entries.add(new Entry(member, score));
                    }
                },
                sieve -> others.forEach(sieve::keepAbsent));
        return entries;
    }

    /** Redis's order, on which the rounding of a sum depends. */
    private List<Input> smallestFirst() {
        List<Input> ordered = new ArrayList<>(inputs);
        ordered.sort(Comparator.comparingInt(input -> input.set.size()));
        return ordered;
    }

    private double weighted(Input input, double score) {
        return aggregate == Aggregate.COUNT ? input.weight : input.weight * score;
    }

    private double combine(double total, double next) {
        return switch (aggregate) {
            case SUM, COUNT -> zeroIfNaN(total + next);
            case MIN -> next < total ? next : total;
            case MAX -> next > total ? next : total;
        };
    }

    private static double zeroIfNaN(double score) {
        return Double.isNaN(score) ? 0 : score;
    }
}
