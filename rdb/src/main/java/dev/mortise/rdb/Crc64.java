package dev.mortise.rdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Redis's checksum, CRC-64/Jones, sixteen bytes at a step. The JDK has no CRC-64. */
final class Crc64 {
    private static final long REFLECTED_POLYNOMIAL = 0x95AC9329AC4BC9B5L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Entry {@code 256 * n + b} is the checksum of byte b followed by n zero bytes. */
    private static final long[] TABLE = new long[16 * 256];

    static {
        for (int b = 0; b < 256; b++) {
            long crc = b;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ ((crc & 1) * REFLECTED_POLYNOMIAL);
            }
            TABLE[b] = crc;
        }
        for (int i = 256; i < TABLE.length; i++) {
            TABLE[i] = step(TABLE[i - 256], 0);
        }
    }

    private Crc64() {}

    /** Extends a checksum, which starts at 0, by more bytes. */
    static long update(long checksum, byte[] bytes, int offset, int length) {
        long crc = checksum;
        int at = offset;
        int end = offset + length;
        for (; end - at >= 16; at += 16) {
            // The second word does not wait for the checksum so far.
            crc = fold((long) LONGS.get(bytes, at + 8), 0) ^ fold(crc ^ (long) LONGS.get(bytes, at), 8);
        }
        for (; at < end; at++) {
            crc = step(crc, bytes[at]);
        }
        return crc;
    }

    /** The checksum of a word that is followed by some zero bytes. */
    private static long fold(long word, int zeros) {
        return (entry(word, 0, zeros) ^ entry(word, 1, zeros) ^ entry(word, 2, zeros) ^ entry(word, 3, zeros))
                ^ (entry(word, 4, zeros) ^ entry(word, 5, zeros) ^ entry(word, 6, zeros) ^ entry(word, 7, zeros));
    }

    private static long entry(long word, int index, int zeros) {
        return TABLE[256 * (zeros + 7 - index) + ((int) (word >>> (8 * index)) & 0xFF)];
    }

    private static long step(long crc, int next) {
        return TABLE[((int) crc ^ next) & 0xFF] ^ (crc >>> 8);
    }
}
