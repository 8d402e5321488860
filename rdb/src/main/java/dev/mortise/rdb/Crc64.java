package dev.mortise.rdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Redis's checksum, CRC-64/Jones, eight bytes at a step. The JDK has no CRC-64. */
final class Crc64 {
    private static final long REFLECTED_POLYNOMIAL = 0x95AC9329AC4BC9B5L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Entry {@code 256 * n + b} is the checksum of byte b followed by n zero bytes. */
    private static final long[] TABLE = new long[8 * 256];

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
        for (; end - at >= 8; at += 8) {
            long word = crc ^ (long) LONGS.get(bytes, at);
            crc = 0;
            for (int n = 0; n < 8; n++) {
                crc ^= TABLE[256 * (7 - n) + ((int) (word >>> (8 * n)) & 0xFF)];
            }
        }
        for (; at < end; at++) {
            crc = step(crc, bytes[at]);
        }
        return crc;
    }

    private static long step(long crc, int next) {
        return TABLE[((int) crc ^ next) & 0xFF] ^ (crc >>> 8);
    }
}
