package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;

/**
 * The form that lists runs of registers with one rank. A run's length, and its rank, are stored less one.
 *
 * <pre>
 * 00llllll           up to 64 zeros
 * 01llllll llllllll  up to 16,384 zeros: a wide run
 * 1rrrrrll           up to 4 registers of a rank up to 32
 * </pre>
 *
 * The same registers can be listed in several ways. To arrive at Redis's bytes, runs are split and joined just where Redis
 * does it.
 */
final class Sparse {
    static final int MAX_RANK = 32;
    static final int WIDE_SIZE = 2;

    private static final int RANKED = 0x80;
    private static final int WIDE = 0x40;
    private static final int MAX_NARROW_ZEROS = 64;
    private static final int MAX_RANKED_LENGTH = 4;

    /** After a change, Redis tries this often to join a run with the next. */
    private static final int JOIN_STEPS = 5;

    /** A change leaves alone the runs that start further than this after the run before it. */
    static final int REACH = WIDE_SIZE * (JOIN_STEPS + 1);

    private Sparse() {}

    static int rank(byte code) {
        return code < 0 ? ((code >> 2) & (MAX_RANK - 1)) + 1 : 0;
    }

    /** The bytes of the run that starts with this one. A branch here would often be mispredicted. */
    static int size(byte code) {
        return 1 - ((WIDE - 1 - code) >> Byte.SIZE);
    }

    /** The registers in the run that starts here. */
    static int length(byte[] array, int at) {
        byte code = array[at];
        if (code >= WIDE) {
            return (((code - WIDE) << Byte.SIZE) | (array[at + 1] & 0xFF)) + 1;
        }
        return (code < 0 ? code & (MAX_RANKED_LENGTH - 1) : code) + 1;
    }

    /** The bytes that {@link #put} writes. */
    static int sizeFor(int length) {
        return length > MAX_NARROW_ZEROS ? WIDE_SIZE : Math.min(length, 1);
    }

    /** Writes a run, unless it is empty, and returns the index after it. */
    static int put(byte[] value, int at, int rank, int length) {
        if (length > MAX_NARROW_ZEROS) {
            value[at] = (byte) (WIDE | ((length - 1) >> Byte.SIZE));
            value[at + 1] = (byte) (length - 1);
        } else if (length > 0) {
            value[at] = (byte) ((rank == 0 ? 0 : RANKED | ((rank - 1) << 2)) | (length - 1));
        }
        return at + sizeFor(length);
    }

    /** Joins runs of one rank among the few from an index on, and returns the value's new length. */
    static int join(byte[] value, int from, int length) {
        int end = length;
        int at = from;
        for (int step = 0; step < JOIN_STEPS && at + 1 < end; step++) {
            boolean sameRank = (((value[at] ^ value[at + 1]) & -MAX_RANKED_LENGTH) | (~value[at] & RANKED)) == 0;
            int joined = sameRank ? length(value, at) + length(value, at + 1) : Integer.MAX_VALUE;
            if (joined <= MAX_RANKED_LENGTH) {
                put(value, at, rank(value[at]), joined);
                end--;
                System.arraycopy(value, at + 2, value, at + 1, end - at - 1);
            } else {
                at += size(value[at]);
            }
        }
        return end;
    }

    static long estimate(Bytes value) {
        int[] histogram = new int[Dense.MAX_RANK + 1];
        for (Runs runs = new Runs(value); runs.hasRun(); runs.next()) {
            histogram[runs.rank()] += runs.end() - runs.first();
        }
        return Estimator.estimate(histogram);
    }
}
