package dev.mortise.types.bitmap;

import dev.mortise.api.Bytes;

/**
 * The part of a string that {@code BITCOUNT} or {@code BITPOS} looks at. Both indexes are included, and a negative one
 * counts from the end. As in {@code GETRANGE}, an end before the string counts as its first unit.
 *
 * @param unit the bits in each step of an index
 */
record BitRange(long start, long end, int unit) {
    static final BitRange ALL = new BitRange(0, -1, Byte.SIZE);

    /** The first bit. */
    long from(Bytes string) {
        return unit * Math.min(resolve(start, string), units(string));
    }

    /** The bit after the last. It may be before {@link #from}. */
    long to(Bytes string) {
        return unit * (Math.min(resolve(end, string), units(string) - 1) + 1);
    }

    boolean isBackwardsFromEnd() {
        return start < 0 && start > end;
    }

    private long resolve(long index, Bytes string) {
        return index < 0 ? Math.max(0, index + units(string)) : index;
    }

    private long units(Bytes string) {
        return (long) string.length() * Byte.SIZE / unit;
    }
}
