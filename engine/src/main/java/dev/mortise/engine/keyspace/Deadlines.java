package dev.mortise.engine.keyspace;

import java.util.Arrays;

/**
 * What a database knows of its deadlines without an index of them: the earliest in each zone of records. A sweep reads
 * only the zones in which something may be due, and reads them in order, so a deadline costs its eight bytes and no more.
 */
final class Deadlines {
    static final int NO_ZONE = -1;

    /** Keeps the sum from overflowing; the year 2242. */
    private static final long MAX_SUMMED_SECONDS = 1L << 33;

    private long[] earliestByZone = {};
    private int cursor;
    private long count;
    private long sumOfSeconds;

    void add(int zone, long deadline) {
        note(zone, deadline);
        count++;
        sumOfSeconds += Math.min(deadline / 1000, MAX_SUMMED_SECONDS);
    }

    void remove(long deadline) {
        count--;
        sumOfSeconds -= Math.min(deadline / 1000, MAX_SUMMED_SECONDS);
    }

    void note(int zone, long deadline) {
        int known = earliestByZone.length;
        if (zone >= known) {
            earliestByZone = Arrays.copyOf(earliestByZone, zone * 2 + 1);
            Arrays.fill(earliestByZone, known, earliestByZone.length, Long.MAX_VALUE);
        }
        earliestByZone[zone] = Math.min(earliestByZone[zone], Math.min(deadline, Long.MAX_VALUE - 1));
    }

    /** Returns the next zone that may hold an expired key. The caller must {@link #note} the deadlines that remain. */
    int takeDueZone(long now) {
        for (int tried = 0; tried < earliestByZone.length; tried++) {
            cursor = cursor + 1 < earliestByZone.length ? cursor + 1 : 0;
            if (earliestByZone[cursor] < now) {
                earliestByZone[cursor] = Long.MAX_VALUE;
                return cursor;
            }
        }
        return NO_ZONE;
    }

    long count() {
        return count;
    }

    long averageMillisLeft(long now) {
        return count == 0 ? 0 : Math.max(0, sumOfSeconds / count * 1000 - now);
    }
}
