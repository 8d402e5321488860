package dev.mortise.types.bitmap;

import dev.mortise.api.Bytes;
import dev.mortise.structures.LittleEndian;
import java.util.Arrays;

/** Counts and finds bits. A range is from one bit up to, but without, another, and lies inside its string. */
final class Bits {
    private Bits() {}

    static long count(Bytes string, long from, long to) {
        if (from >= to) {
            return 0;
        }
        int first = byteOf(from);
        int last = byteOf(to - 1);
        return countBytes(string.array(), string.offset() + first, string.offset() + last + 1)
                - Integer.bitCount(string.get(first) & maskBefore(from))
                - Integer.bitCount(string.get(last) & maskAfter(to - 1));
    }

    private static long countBytes(byte[] array, int from, int to) {
        long count = 0;
        int at = from;
        // A word that lies across two cache lines takes longer to load.
        for (; at < to && at % Long.BYTES != 0; at++) {
            count += Integer.bitCount(array[at] & 0xFF);
        }
        // Four words a step run twice as fast as the vector loop that the compiler makes of one.
        for (; at <= to - 4 * Long.BYTES; at += 4 * Long.BYTES) {
            count += (countWord(array, at) + countWord(array, at + Long.BYTES))
                    + (countWord(array, at + 2 * Long.BYTES) + countWord(array, at + 3 * Long.BYTES));
        }
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            count += countWord(array, at);
        }
        for (; at < to; at++) {
            count += Integer.bitCount(array[at] & 0xFF);
        }
        return count;
    }

    private static int countWord(byte[] array, int at) {
        return Long.bitCount(LittleEndian.getLong(array, at));
    }

    /** Returns the first bit that is set, or that is clear, or -1. */
    static long find(Bytes string, long from, long to, boolean set) {
        if (from >= to) {
            return -1;
        }
        byte unwanted = (byte) (set ? 0 : -1);
        int at = byteOf(from);
        int last = byteOf(to - 1);
        int hits = (string.get(at) ^ unwanted) & 0xFF & ~maskBefore(from);
        if (hits == 0 && at < last) {
            at = skip(string, at + 1, last, unwanted);
            hits = (string.get(at) ^ unwanted) & 0xFF;
        }
        long found = (long) at * Byte.SIZE + Integer.numberOfLeadingZeros(hits) - (Integer.SIZE - Byte.SIZE);
        return hits != 0 && found < to ? found : -1;
    }

    /** Returns the first byte from {@code first} on that is not the unwanted one, or else {@code last}. */
    private static int skip(Bytes string, int first, int last, byte unwanted) {
        if (string.get(first) != unwanted) {
            return first;
        }
        // Comparing each byte with the next puts the JDK's vector routine to work.
        int from = string.offset() + first;
        int to = string.offset() + last;
        int equal = Arrays.mismatch(string.array(), from, to, string.array(), from + 1, to + 1);
        return equal < 0 ? last : first + equal + 1;
    }

    static int byteOf(long bit) {
        return (int) (bit >>> 3);
    }

    /** The bits that come before this one in its byte. */
    private static int maskBefore(long bit) {
        return 0xFF & ~(0xFF >>> (int) (bit & 7));
    }

    private static int maskAfter(long bit) {
        return 0x7F >>> (int) (bit & 7);
    }
}
