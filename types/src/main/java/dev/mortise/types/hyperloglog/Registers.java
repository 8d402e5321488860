package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The union of some HyperLogLogs, as a long for each {@link Dense} group, so that one operation works on eight registers. */
final class Registers {
    static final int INDEX_BITS = 14;
    static final int COUNT = 1 << INDEX_BITS;

    /** The highest bit of each register in a group. */
    private static final long TOPS = 0x8208_2082_0820L;

    /** The ranks below this have no top bit. */
    private static final int LOW_RANKS = 32;

    private static final int PAIR_BITS = 2 * Dense.RANK_BITS;
    private static final int ZEROS_SHIFT = 48;

    /** For each pair of low ranks, its zeros in the high bits, and below them the others' 2^-rank in fixed point. */
    private static final long[] WEIGHTS = IntStream.range(0, 1 << PAIR_BITS)
            .mapToLong(pair -> weight(Dense.rankIn(pair, 0)) + weight(Dense.rankIn(pair, 1)))
            .toArray();

    private final long[] groups = new long[Dense.GROUPS];
    private final long[] scratch = new long[Dense.GROUPS];
    private boolean empty = true;
    private boolean hasDenseSource;

    /** Starts another union. Allocating the arrays again would take about as long as the union does. */
    Registers clear() {
        empty = true;
        hasDenseSource = false;
        return this;
    }

    /** Raises each register to that of a value, whose header has been checked. */
    Registers merge(Bytes value) {
        if (Header.isDense(value)) {
            mergeDense(value);
        } else {
            zeroIfEmpty();
            mergeSparse(value);
        }
        empty = false;
        return this;
    }

    /** A first source that is dense overwrites all, so this is put off. */
    private void zeroIfEmpty() {
        if (empty) {
            Arrays.fill(groups, 0);
            empty = false;
        }
    }

    private void mergeDense(Bytes value) {
        hasDenseSource = true;
        if (empty) {
            unpack(value.array(), value.offset(), groups);
            return;
        }
        // In two passes, since only a loop over arrays of longs gets vector instructions.

        unpack(value.array(), value.offset(), scratch);
        raise(groups, scratch);
    }

    private static void unpack(byte[] array, int offset, long[] target) {
        for (int i = 0; i < target.length; i++) {
            target[i] = Dense.group(array, offset, i);
        }
    }

    private static void raise(long[] target, long[] other) {
        for (int i = 0; i < target.length; i++) {
            target[i] = max(target[i], other[i]);
        }
    }

    /** The greater of each pair of registers. The top bits are compared apart, so that no borrow leaves its register. */
    private static long max(long left, long right) {
        long restIsNoLess = (left | TOPS) - (right & ~TOPS);
        long isNoLess = ((left & ~right) | (~(left ^ right) & restIsNoLess)) & TOPS;
        long takesLeft = (isNoLess << 1) - (isNoLess >>> (Dense.RANK_BITS - 1));
        return right ^ ((left ^ right) & takesLeft);
    }

    private void mergeSparse(Bytes value) {
        for (Runs runs = new Runs(value); runs.hasRun(); runs.next()) {
            int rank = runs.rank();
            for (int register = runs.first(); rank > 0 && register < runs.end(); register++) {
                int index = register / Dense.GROUP_SIZE;
                groups[index] = Dense.withRank(groups[index], register, Math.max(rank, rank(register)));
            }
        }
    }

    boolean hasDenseSource() {
        return hasDenseSource;
    }

    int rank(int register) {
        return Dense.rankIn(groups[register / Dense.GROUP_SIZE], register);
    }

    /** The first register from this one on that is not zero, or {@link #COUNT}. */
    int nextSet(int from) {
        zeroIfEmpty();
        long mask = -1L << (Dense.RANK_BITS * (from % Dense.GROUP_SIZE));
        for (int index = from / Dense.GROUP_SIZE; index < groups.length; index++, mask = -1) {
            if ((groups[index] & mask) != 0) {
                return index * Dense.GROUP_SIZE + Long.numberOfTrailingZeros(groups[index] & mask) / Dense.RANK_BITS;
            }
        }
        return COUNT;
    }

    /** Low ranks add up without rounding, so they need no histogram. Higher ones come with a billion elements or so. */
    long estimate() {
        zeroIfEmpty();
        long sum = 0;
        long all = 0;
        for (long group : groups) {
            sum += weightOfPair(group, 0) + weightOfPair(group, 1) + weightOfPair(group, 2) + weightOfPair(group, 3);
            all |= group;
        }
        if ((all & TOPS) == 0) {
            long fraction = sum & ((1L << ZEROS_SHIFT) - 1);
            return Estimator.estimate((int) (sum >>> ZEROS_SHIFT), Math.scalb((double) fraction, -LOW_RANKS));
        }
        int[] histogram = new int[Dense.MAX_RANK + 1];
        for (int register = 0; register < COUNT; register++) {
            histogram[rank(register)]++;
        }
        return Estimator.estimate(histogram);
    }

    private static long weightOfPair(long group, int pair) {
        return WEIGHTS[(int) (group >>> (PAIR_BITS * pair)) & (WEIGHTS.length - 1)];
    }

    private static long weight(int rank) {
        return rank == 0 ? 1L << ZEROS_SHIFT : 1L << LOW_RANKS >>> rank;
    }

    /** Replaces the registers of a dense value. */
    void writeTo(byte[] value) {
        Dense.setGroups(value, groups);
    }
}
