package dev.mortise.types.string;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * A longest common subsequence of two strings. Among several, it is the one that Redis reports.
 *
 * @param runs its unbroken stretches, last first
 */
record CommonSubsequence(int length, List<Run> runs) {
    /** Bytes that are adjacent in both strings, and where they start in each. */
    record Run(int inFirst, int inSecond, int length) {}

    /**
     * Takes time in proportion to the product of the lengths, and a bit of memory for each cell of the usual table. A
     * cell is its left neighbour or one more, so a row is a string of bits, and one addition works out 64 of them.
     */
    static CommonSubsequence of(Bytes first, Bytes second) {
        int width = second.length();
        long[] rises = new long[first.length() * width / Long.SIZE + 2];
        byte[] carries = new byte[width == 0 ? 0 : first.length()];
        long[] columnsByByte = new long[256];
        int length = 0;
        for (int start = 0; start < width && !first.isEmpty(); start += Long.SIZE) {
            Bytes strip = second.slice(start, Math.min(width, start + Long.SIZE));
            toggleColumns(columnsByByte, strip);
            long level = -1;
            for (int i = 0, cell = start; i < first.length(); i++, cell += width) {
                long matched = level & columnsByByte[first.get(i) & 0xFF];
                long sum = level + matched + carries[i];
                carries[i] = (byte) ((matched | (level & ~sum)) >>> 63);
                level = sum | (level - matched);
                rises[cell / Long.SIZE] |= ~level << cell;
                rises[cell / Long.SIZE + 1] |= ~level >>> 1 >>> ~cell;
            }
            length += Long.bitCount(~level);
            toggleColumns(columnsByByte, strip);
        }
        return new CommonSubsequence(length, traceBack(first, second, rises));
    }

    private static void toggleColumns(long[] columnsByByte, Bytes strip) {
        for (int j = 0; j < strip.length(); j++) {
            columnsByByte[strip.get(j) & 0xFF] ^= 1L << j;
        }
    }

    private static List<Run> traceBack(Bytes first, Bytes second, long[] rises) {
        List<Run> runs = new ArrayList<>();
        int i = first.length() - 1;
        int j = second.length() - 1;
        while (i >= 0 && j >= 0) {
            int matched = 0;
            while (i >= 0 && j >= 0 && first.get(i) == second.get(j)) {
                matched++;
                i--;
                j--;
            }
            if (matched > 0) {
                runs.add(new Run(i + 1, j + 1, matched));
            } else if (isSet(rises, i * second.length() + j)) {
                i--;
            } else {
                j--;
            }
        }
        return runs;
    }

    private static boolean isSet(long[] bits, int index) {
        return (bits[index / Long.SIZE] >>> index & 1) != 0;
    }

    Bytes bytes(Bytes first) {
        byte[] bytes = new byte[length];
        int end = length;
        for (Run run : runs) {
            end -= run.length;
            first.slice(run.inFirst, run.inFirst + run.length).copyTo(bytes, end);
        }
        return Bytes.wrap(bytes);
    }
}
