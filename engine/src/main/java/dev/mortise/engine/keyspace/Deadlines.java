package dev.mortise.engine.keyspace;

import java.util.Arrays;

/**
 * What a database knows of its deadlines without an index of them: the earliest in each page of records. A sweep reads
 * only the pages in which something may be due, and reads them in order, so a deadline costs its eight bytes and no more.
 */
final class Deadlines {
    static final int NO_PAGE = -1;

    /** Keeps the sum from overflowing; the year 2242. */
    private static final long MAX_SUMMED_SECONDS = 1L << 33;

    private long[] earliestByPage = {};
    private int cursor;
    private long count;
    private long sumOfSeconds;

    void add(int page, long deadline) {
        note(page, deadline);
        count++;
        sumOfSeconds += Math.min(deadline / 1000, MAX_SUMMED_SECONDS);
    }

    void remove(long deadline) {
        count--;
        sumOfSeconds -= Math.min(deadline / 1000, MAX_SUMMED_SECONDS);
    }

    void note(int page, long deadline) {
        int known = earliestByPage.length;
        if (page >= known) {
            earliestByPage = Arrays.copyOf(earliestByPage, page * 2 + 1);
            Arrays.fill(earliestByPage, known, earliestByPage.length, Long.MAX_VALUE);
        }
        earliestByPage[page] = Math.min(earliestByPage[page], deadline);
    }

    /** Returns the next page that may hold an expired key. The caller must {@link #note} the deadlines that remain. */
    int takeDuePage(long now) {
        for (int tried = 0; tried < earliestByPage.length; tried++) {
            cursor = cursor + 1 < earliestByPage.length ? cursor + 1 : 0;
            if (earliestByPage[cursor] < now) {
                earliestByPage[cursor] = Long.MAX_VALUE;
                return cursor;
            }
        }
        return NO_PAGE;
    }

    long count() {
        return count;
    }

    long averageMillisLeft(long now) {
        return count == 0 ? 0 : Math.max(0, sumOfSeconds / count * 1000 - now);
    }
}
