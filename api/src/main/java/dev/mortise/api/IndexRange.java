package dev.mortise.api;

/** The elements that a pair of indexes selects, as in {@code LRANGE}. */
public record IndexRange(long start, int count) {
    /** Both indexes are included, a negative one counts from the end, and either may lie outside the elements. */
    public static IndexRange of(long start, long stop, long length) {
        long first = Math.max(0, start < 0 ? start + length : start);
        long last = Math.min(length - 1, stop < 0 ? stop + length : stop);
        return first > last ? new IndexRange(0, 0) : new IndexRange(first, Math.toIntExact(last - first + 1));
    }
}
