package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.structures.LittleEndian;

/** Austin Appleby's MurmurHash64A, with the seed that Redis uses for HyperLogLogs. */
final class Murmur {
    private static final long SEED = 0xADC83B19L;
    private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;

    private Murmur() {}

    static long hash(Bytes bytes) {
        byte[] array = bytes.array();
        int at = bytes.offset();
        int end = at + bytes.length();
        long hash = SEED ^ (bytes.length() * MULTIPLIER);
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            hash = (hash ^ (fold(LittleEndian.getLong(array, at) * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
        }
        if (at < end) {
            long tail = 0;
            while (end > at) {
                tail = (tail << Byte.SIZE) | (array[--end] & 0xFF);
            }
            hash = (hash ^ tail) * MULTIPLIER;
        }
        return fold(fold(hash) * MULTIPLIER);
    }

    private static long fold(long bits) {
        return bits ^ (bits >>> 47);
    }
}
