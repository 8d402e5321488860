package dev.mortise.engine.catalog;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** A histogram of nanoseconds, with eight buckets for each power of two. */
public final class Durations {
    private static final int STEP_BITS = 3;

    private long[] counts = {};
    private long total;

    void add(long nanos, long count) {
        int shift = Math.max(0, Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(nanos));
        int bucket = (shift << STEP_BITS) + (int) (nanos >>> shift);
        if (bucket >= counts.length) {
            counts = Arrays.copyOf(counts, bucket + 1);
        }
        counts[bucket] += count;
        total += count;
    }

    private static long upperBound(int bucket) {
        int shift = Math.max(0, (bucket >> STEP_BITS) - 1);
        return ((long) bucket - (shift << STEP_BITS) + 1) << shift;
    }

    public long total() {
        return total;
    }

    public double microsAt(double percentile) {
        long seen = 0;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            seen += counts[bucket];
            if (seen >= total * percentile / 100) {
                return upperBound(bucket) / 1000.0;
            }
        }
        return 0;
    }

    /** For each power of two of microseconds that has any, how many took no longer. */
    public SortedMap<Long, Long> cumulative() {
        SortedMap<Long, Long> steps = new TreeMap<>();
        long seen = 0;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            seen += counts[bucket];
            if (counts[bucket] > 0) {
                steps.put(Long.highestOneBit(2 * Math.ceilDiv(upperBound(bucket), 1024) - 1), seen);
            }
        }
        return steps;
    }
}
