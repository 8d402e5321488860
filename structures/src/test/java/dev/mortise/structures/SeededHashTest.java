package dev.mortise.structures;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The secrets differ from run to run, so each bound is many standard deviations wide. */
class SeededHashTest {
    private final Random random = new Random(1);

    @Test
    void hashDependsOnTheBytesAndNotOnTheirSurroundings() {
        for (int length = 0; length < 70; length++) {
            byte[] array = new byte[length + 20];
            random.nextBytes(array);
            assertEquals(hash(Arrays.copyOfRange(array, 9, 9 + length)), SeededHash.of(array, 9, length));
        }
    }

    @Test
    void runsOfZerosDifferByTheirLength() {
        assertTrue(IntStream.range(0, 100)
                        .map(length -> hash(new byte[length]))
                        .distinct()
                        .count()
                >= 99);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7, 8, 9, 16, 17, 25, 32, 33, 50})
    void everyInputBitFlipsAboutHalfOfTheHash(int length) {
        int trials = 200;
        byte[] key = new byte[length];
        for (int bit = 0; bit < 8 * length; bit++) {
            double flipped = 0;
            for (int i = 0; i < trials; i++) {
                random.nextBytes(key);
                int before = hash(key);
                key[bit / 8] ^= (byte) (1 << (bit % 8));
                flipped += Integer.bitCount(before ^ hash(key));
            }
            assertEquals(16, flipped / trials, 3, "bit " + bit);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"#", "key:#", "#:the-same-long-ending", "a-long-prefix-that-is-shared:#:field"})
    void numberedKeysFillTopAndBottomBitsEvenly(String template) {
        int[] buckets = new int[2 * 64];
        for (int i = 0; i < 64 * 1000; i++) {
            int hash = hash(template.replace("#", Integer.toString(i)).getBytes(US_ASCII));
            buckets[hash >>> 26]++;
            buckets[64 + (hash & 63)]++;
        }
        Arrays.stream(buckets).forEach(count -> assertEquals(1000, count, 300.0));
    }

    private static int hash(byte[] key) {
        return SeededHash.of(key, 0, key.length);
    }
}
