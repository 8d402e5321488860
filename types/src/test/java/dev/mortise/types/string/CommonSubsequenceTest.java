package dev.mortise.types.string;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import dev.mortise.types.string.CommonSubsequence.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sixty-four cells at a time, against the whole table of lengths. */
class CommonSubsequenceTest {
    private static final int[] EDGES = {0, 1, 63, 64, 65, 127, 128, 129, 192};

    private final RandomGenerator random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 256})
    void findsTheSameRunsAsTheTable(int alphabetSize) {
        for (int round = 0; round < 150; round++) {
            Bytes first = string(alphabetSize);
            Bytes second = string(alphabetSize);
            assertEquals(byTable(first, second), CommonSubsequence.of(first, second));
        }
    }

    private Bytes string(int alphabetSize) {
        int length = random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(300);
        byte[] array = new byte[length + 6];
        for (int i = 0; i < array.length; i++) {
            array[i] = (byte) (126 + random.nextInt(alphabetSize));
        }
        return Bytes.wrap(array, 3, length);
    }

    private static CommonSubsequence byTable(Bytes first, Bytes second) {
        int[][] lengths = new int[first.length() + 1][second.length() + 1];
        for (int i = 0; i < first.length(); i++) {
            for (int j = 0; j < second.length(); j++) {
                lengths[i + 1][j + 1] = first.get(i) == second.get(j)
                        ? lengths[i][j] + 1
                        : Math.max(lengths[i][j + 1], lengths[i + 1][j]);
            }
        }
        List<Run> runs = new ArrayList<>();
        boolean inRun = false;
        for (int i = first.length(), j = second.length(); i > 0 && j > 0; ) {
            boolean matches = first.get(i - 1) == second.get(j - 1);
            if (matches) {
                i--;
                j--;
                runs.add(new Run(i, j, inRun ? runs.removeLast().length() + 1 : 1));
            } else if (lengths[i - 1][j] > lengths[i][j - 1]) {
                i--;
            } else {
                j--;
            }
            inRun = matches;
        }
        return new CommonSubsequence(lengths[first.length()][second.length()], runs);
    }
}
