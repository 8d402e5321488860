package dev.mortise.types.hyperloglog;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The code that takes a word at a time, against one register at a time. */
class RegistersTest {
    private final RandomGenerator random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5, 31, 32, Dense.MAX_RANK})
    void aUnionHasTheGreatestOfEachRegister(int maxRank) {
        Registers union = new Registers();
        int[] expected = new int[Registers.COUNT];
        for (int source = 0; source < 3; source++) {
            byte[] value = new byte[Dense.LENGTH];
            for (int register = 0; register < Registers.COUNT; register++) {
                int rank = random.nextInt(maxRank + 1);
                Dense.setRank(value, register, rank);
                expected[register] = Math.max(expected[register], rank);
            }
            union.merge(Bytes.wrap(value));
        }
        assertArrayEquals(
                expected, IntStream.range(0, Registers.COUNT).map(union::rank).toArray());
        int[] histogram = new int[Dense.MAX_RANK + 1];
        IntStream.of(expected).forEach(rank -> histogram[rank]++);
        assertEquals(Estimator.estimate(histogram), union.estimate());
    }

    @Test
    void aUnionKeepsNothingOfTheOneBefore() {
        byte[] value = new byte[Dense.LENGTH];
        random.ints(500, 0, Registers.COUNT).forEach(register -> Dense.setRank(value, register, 1 + register % 63));
        Registers union = new Registers().merge(Bytes.wrap(value));
        byte[] written = new byte[Dense.LENGTH];
        union.writeTo(written);
        assertArrayEquals(value, written);
        assertArrayEquals(
                IntStream.range(0, Registers.COUNT)
                        .filter(register -> union.rank(register) > 0)
                        .toArray(),
                IntStream.iterate(union.nextSet(0), set -> set < Registers.COUNT, set -> union.nextSet(set + 1))
                        .toArray());
        assertEquals(Registers.COUNT, union.clear().nextSet(0));
        assertEquals(0, union.merge(Bytes.wrap(value)).clear().estimate());
    }

    @Test
    void seekingArrivesWhereSteppingDoes() {
        for (int round = 0; round < 300; round++) {
            Bytes value = anyRuns();
            Runs stepping = new Runs(value);
            for (int register = 0; register < Registers.COUNT; register += random.nextInt(200)) {
                while (stepping.end() <= register) {
                    stepping.next();
                }
                Runs seeking = new Runs(value);
                seeking.seek(register);
                assertEquals(place(stepping), place(seeking));
                seeking.checkRest();
                assertEquals(value.length(), seeking.position());
            }
        }
    }

    private static List<Integer> place(Runs runs) {
        return List.of(runs.previousPosition(), runs.position(), runs.first(), runs.end());
    }

    /** Half of the values are as a server writes them, with no two runs of zeros in a row. */
    private Bytes anyRuns() {
        byte[] array = new byte[3 + Header.LENGTH + Registers.COUNT];
        boolean alternates = random.nextBoolean();
        int longestZeros = 2 << random.nextInt(11);
        int at = 3 + Header.LENGTH;
        boolean zeros = false;
        for (int left = Registers.COUNT; left > 0; ) {
            zeros = !(zeros && alternates) && random.nextBoolean();
            int length = Math.min(left, 1 + random.nextInt(zeros ? longestZeros : 4));
            at = Sparse.put(array, at, zeros ? 0 : 1 + random.nextInt(Sparse.MAX_RANK), length);
            left -= length;
        }
        return Bytes.wrap(array, 3, at - 3);
    }
}
