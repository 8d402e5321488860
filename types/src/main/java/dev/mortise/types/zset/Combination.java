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
            case INTERSECTION -> intersection(Long.MAX_VALUE);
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

    /** Stops at {@code limit} entries. */
    List<Entry> intersection(long limit) {
        List<Input> ordered = smallestFirst();
        Input smallest = ordered.get(0);
        List<Entry> entries = new ArrayList<>();
        smallest.set.forEachWhile(() -> entries.size() < limit, (member, firstScore) -> {
            double total = zeroIfNaN(weighted(smallest, firstScore));
            for (int i = 1; i < ordered.size() && !Double.isNaN(total); i++) {
                double score = ordered.get(i).set.score(member);
                total = Double.isNaN(score) ? score : combine(total, weighted(ordered.get(i), score));
            }
            if (!Double.isNaN(total)) {
                entries.add(new Entry(member, total));
            }
        });
        return entries;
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
        first.forEach((member, score) -> {
            boolean isKept = excluded.isEmpty() || !excluded.contains(member);
            for (int i = 0; isKept && i < others.size(); i++) {
                isKept = Double.isNaN(others.get(i).score(member));
            }
            if (isKept) {
                entries.add(new Entry(member, score));
            }
        });
        return entries;
    }

    /** Redis's order, on which the rounding of a sum depends. */
    private List<Input> smallestFirst() {
        return inputs.stream()
                .sorted(Comparator.comparingInt(input -> input.set.size()))
                .toList();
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
