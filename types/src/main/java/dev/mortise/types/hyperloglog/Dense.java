package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.structures.LittleEndian;

/** The form with six bits for each register, lowest first. They are read in groups of eight, which fill six bytes. */
final class Dense {
    static final int RANK_BITS = 6;
    static final int MAX_RANK = (1 << RANK_BITS) - 1;
    static final int GROUP_SIZE = 8;
    static final int GROUPS = Registers.COUNT / GROUP_SIZE;

    private static final int GROUP_BYTES = GROUP_SIZE * RANK_BITS / Byte.SIZE;
    static final int LENGTH = Header.LENGTH + GROUPS * GROUP_BYTES;

    /** A group is the top of a long, so it starts inside the value even for the first, and ends inside it for the last. */
    private static final int SLACK_BYTES = Long.BYTES - GROUP_BYTES;

    private static final int SLACK_BITS = SLACK_BYTES * Byte.SIZE;

    private Dense() {}

    static int rank(Bytes value, int register) {
        return rankIn(group(value.array(), value.offset(), register / GROUP_SIZE), register);
    }

    static void setRank(byte[] value, int register, int rank) {
        int index = register / GROUP_SIZE;
        setGroup(value, index, withRank(group(value, 0, index), register, rank));
    }

    static long group(byte[] array, int offset, int index) {
        return LittleEndian.getLong(array, offset + position(index)) >>> SLACK_BITS;
    }

    static void setGroup(byte[] value, int index, long group) {
        int at = position(index) + SLACK_BYTES;
        LittleEndian.putInt(value, at, (int) group);
        LittleEndian.putInt(value, at + SLACK_BYTES, (int) (group >>> SLACK_BITS));
    }

    static void setGroups(byte[] value, long[] groups) {
        // Each store runs into the next group, which the next one mends.
        for (int index = 0; index < GROUPS - 1; index++) {
            LittleEndian.putLong(value, position(index) + SLACK_BYTES, groups[index]);
        }
        setGroup(value, GROUPS - 1, groups[GROUPS - 1]);
    }

    /** The rank of a register, from the group that has it. */
    static int rankIn(long group, int register) {
        return (int) (group >>> shift(register)) & MAX_RANK;
    }

    static long withRank(long group, int register, int rank) {
        return group ^ ((long) (rankIn(group, register) ^ rank) << shift(register));
    }

    private static int shift(int register) {
        return RANK_BITS * (register & (GROUP_SIZE - 1));
    }

    private static int position(int index) {
        return Header.LENGTH - SLACK_BYTES + GROUP_BYTES * index;
    }
}
