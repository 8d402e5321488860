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

    /** Takes time in proportion to the product of the lengths, and a bit of memory for each such step. */
    static CommonSubsequence of(Bytes first, Bytes second) {
        int width = second.length();
        long[] dropsFromFirst = new long[first.length() * width / Long.SIZE + 1];
        int[] lengths = new int[first.isEmpty() ? 1 : width + 1];
        for (int i = 0; i < first.length(); i++) {
            byte own = first.get(i);
            // With no branch, as which way a cell goes cannot be predicted.
            for (int j = 0, diagonal = 0, left = 0, cell = i * width; j < width; j++, cell++) {
                int above = lengths[j + 1];
                int matches = (((own ^ second.get(j)) & 0xFF) - 1) >>> 31;
                dropsFromFirst[cell / Long.SIZE] |= (long) ((left - above) >>> 31) << cell;
                left = Math.max(Math.max(left, above), diagonal + matches);
                lengths[j + 1] = left;
                diagonal = above;
            }
        }
        return new CommonSubsequence(lengths[lengths.length - 1], traceBack(first, second, dropsFromFirst));
    }

    private static List<Run> traceBack(Bytes first, Bytes second, long[] dropsFromFirst) {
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
            } else if (isSet(dropsFromFirst, i * second.length() + j)) {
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
