package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.ScoredElements;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;

/** Takes a set's entries past other sets a batch at a time, so that the cache misses of the lookups overlap. */
final class Sieve {
    private static final int BATCH_SIZE = 128;

    private final Bytes[] members;
    private final double[] scores;
    private final double[] found;
    private int count;
    private long passed;

    private Sieve(int batchSize) {
        members = new Bytes[batchSize];
        scores = new double[batchSize];
        found = new double[batchSize];
    }

    /** Visits the entries that the filter leaves of each batch, until they are enough, and returns how many they were. */
    static long run(ScoredElements source, long enough, ObjDoubleConsumer<Bytes> visitor, Consumer<Sieve> filter) {
        Sieve sieve = new Sieve(Math.clamp(Math.min(enough, source.size()), 1, BATCH_SIZE));
        source.forEachWhile(() -> sieve.passed < enough, (member, score) -> {
            sieve.members[sieve.count] = member;
            sieve.scores[sieve.count++] = score;
            if (sieve.count == sieve.members.length) {
                sieve.empty(filter, visitor);
            }
        });
        sieve.empty(filter, visitor);
        return sieve.passed;
    }

    private void empty(Consumer<Sieve> filter, ObjDoubleConsumer<Bytes> visitor) {
        if (count > 0) {
            filter.accept(this);
        }
        for (int i = 0; i < count; i++) {
            visitor.accept(members[i], scores[i]);
        }
        passed += count;
        count = 0;
    }

    void rescore(DoubleUnaryOperator change) {
        for (int i = 0; i < count; i++) {
            scores[i] = change.applyAsDouble(scores[i]);
        }
    }

    /** The combiner gets a member's score so far, and that in the other set. */
    void keepPresent(ScoredElements other, DoubleBinaryOperator combiner) {
        keep(other, true, combiner);
    }

    void keepAbsent(ScoredElements other) {
        keep(other, false, (score, none) -> score);
    }

    private void keep(ScoredElements other, boolean present, DoubleBinaryOperator combiner) {
        other.scores(members, count, found);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (Double.isNaN(found[i]) != present) {
                members[kept] = members[i];
                scores[kept++] = combiner.applyAsDouble(scores[i], found[i]);
            }
        }
        count = kept;
    }
}
