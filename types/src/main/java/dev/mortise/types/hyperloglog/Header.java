package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.structures.LittleEndian;

/**
 * A value's first 16 bytes: {@code HYLL}, a byte for the form, three unused ones, and the last count. That is little-endian,
 * and its top bit says that it is stale.
 */
final class Header {
    static final int LENGTH = 16;

    private static final int MAGIC = LittleEndian.getInt(Bytes.of("HYLL").array(), 0);
    private static final int FORM_AT = 4;
    private static final int COUNT_AT = 8;
    private static final byte DENSE = 0;
    private static final byte SPARSE = 1;

    private Header() {}

    /** Returns the string, or ends the command with Redis's error if it is no HyperLogLog. */
    static Bytes check(Bytes value) {
        boolean valid = value.length() >= LENGTH
                && LittleEndian.getInt(value.array(), value.offset()) == MAGIC
                && (isDense(value) ? value.length() == Dense.LENGTH : value.get(FORM_AT) == SPARSE);
        if (!valid) {
            throw new CommandException("WRONGTYPE Key is not a valid HyperLogLog string value.");
        }
        return value;
    }

    static void startSparse(byte[] value) {
        LittleEndian.putInt(value, 0, MAGIC);
        value[FORM_AT] = SPARSE;
    }

    static boolean isDense(Bytes value) {
        return value.get(FORM_AT) == DENSE;
    }

    static void markDense(byte[] value) {
        value[FORM_AT] = DENSE;
    }

    static boolean hasCount(Bytes value) {
        return count(value) >= 0;
    }

    static long count(Bytes value) {
        return LittleEndian.getLong(value.array(), value.offset() + COUNT_AT);
    }

    static void setCount(byte[] value, long count) {
        LittleEndian.putLong(value, COUNT_AT, count);
    }

    static void markStale(byte[] value) {
        value[LENGTH - 1] |= Byte.MIN_VALUE;
    }
}
