package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/**
 * Hashes bytes under secrets drawn when the JVM starts, so that clients cannot choose keys that collide.
 *
 * <p>Each step folds the 128-bit product of sixteen input bytes, both halves masked by a secret. It is fast and spreads
 * well, but it is not cryptographic, and a hash must never be stored in a file.
 */
public final class SeededHash {
    private static final RandomGenerator SECRETS = new SecureRandom();
    private static final long START = SECRETS.nextLong();
    private static final long MASK = SECRETS.nextLong();
    private static final long FINISH = SECRETS.nextLong();
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private SeededHash() {}

    /** The hash of all the bytes. */
    public static int of(Bytes bytes) {
        return of(bytes.array(), bytes.offset(), bytes.length());
    }

    /** The hash of part of an array. */
    public static int of(byte[] array, int offset, int length) {
        int end = offset + length;
        long state = START;
        long first;
        long last;
        if (length >= 8) {
            int at = offset;
            for (; end - at > 16; at += 16) {
                state = fold(LittleEndian.getLong(array, at) ^ MASK, LittleEndian.getLong(array, at + 8) ^ state);
            }
            first = LittleEndian.getLong(array, Math.min(at, end - 8));
            last = LittleEndian.getLong(array, end - 8);
        } else if (length >= 4) {
            first = LittleEndian.getInt(array, offset);
            last = LittleEndian.getInt(array, end - 4);
        } else if (length > 0) {
            first = (array[offset] & 0xFFL) << 8 | (array[offset + length / 2] & 0xFF);
            last = array[end - 1];
        } else {
            first = 0;
            last = 0;
        }
        state = fold(first ^ MASK, last ^ state);
        return (int) (fold(state ^ FINISH ^ length, GOLDEN_RATIO) >>> 32);
    }

    private static long fold(long left, long right) {
        return left * right ^ Math.multiplyHigh(left, right);
    }
}
