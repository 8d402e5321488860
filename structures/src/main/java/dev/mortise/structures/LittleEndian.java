package dev.mortise.structures;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes numbers at any index of a byte array, each as one machine access. */
public final class LittleEndian {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    /** Reads eight bytes. */
    public static long getLong(byte[] array, int at) {
        return (long) LONGS.get(array, at);
    }

    /** Writes eight bytes. */
    public static void putLong(byte[] array, int at, long value) {
        LONGS.set(array, at, value);
    }

    /** Reads four bytes. */
    public static int getInt(byte[] array, int at) {
        return (int) INTS.get(array, at);
    }

    /** Writes four bytes. */
    public static void putInt(byte[] array, int at, int value) {
        INTS.set(array, at, value);
    }
}
