package dev.mortise.types.string;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.BitSet;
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
        BitSet dropsFromFirst = new BitSet();
        int[] lengths = new int[first.isEmpty() ? 1 : width + 1];
        for (int i = 0; i < first.length(); i++) {
            int diagonal = 0;
            for (int j = 0; j < width; j++) {
                int above = lengths[j + 1];
                if (first.get(i) == second.get(j)) {
                    lengths[j + 1] = diagonal + 1;
                } else if (above > lengths[j]) {
                    dropsFromFirst.set(i * width + j);
                } else {
                    lengths[j + 1] = lengths[j];
                }
                diagonal = above;
            }
        }
        return new CommonSubsequence(lengths[lengths.length - 1], traceBack(first, second, dropsFromFirst));
    }

    private static List<Run> traceBack(Bytes first, Bytes second, BitSet dropsFromFirst) {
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
            } else if (dropsFromFirst.get(i * second.length() + j)) {
                i--;
            } else {
                j--;
            }
        }
        return runs;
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
