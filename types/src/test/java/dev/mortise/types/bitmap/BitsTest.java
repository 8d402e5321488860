package dev.mortise.types.bitmap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The fast loops, against one bit at a time, on views at odd offsets. */
class BitsTest {
    private final RandomGenerator random = new SplittableRandom(1);

    /** Random bytes, or nearly all zeros or ones, inside a larger array. */
    private Bytes string(int maxLength) {
        int length = random.nextInt(maxLength + 1);
        int offset = random.nextInt(9);
        byte[] array = new byte[offset + length + 9];
        random.nextBytes(array);
        if (random.nextBoolean()) {
            Arrays.fill(array, offset, offset + length, (byte) random.nextInt(-1, 1));
            array[random.nextInt(array.length)] ^= (byte) (1 << random.nextInt(8));
        }
        return Bytes.wrap(array, offset, length);
    }

    private static boolean isSet(Bytes string, long bit) {
        return bit / 8 < string.length() && ((string.get((int) (bit / 8)) << (bit % 8)) & 0x80) != 0;
    }

    @ParameterizedTest
    @CsvSource({"20, 5000", "600000, 20"})
    void countsAndFindsInAnyRange(int maxLength, int rounds) {
        for (int round = 0; round < rounds; round++) {
            Bytes string = string(maxLength);
            long to = random.nextLong(8L * string.length() + 1);
            long from = random.nextLong(to / 2 + 2);
            assertEquals(
                    LongStream.range(from, to).filter(bit -> isSet(string, bit)).count(), Bits.count(string, from, to));
            boolean set = random.nextBoolean();
            assertEquals(
                    LongStream.range(from, to)
                            .filter(bit -> isSet(string, bit) == set)
                            .findFirst()
                            .orElse(-1),
                    Bits.find(string, from, to, set));
        }
    }

    @ParameterizedTest
    @EnumSource(Operator.class)
    void combinesSourcesOfAnyLengthsOverOneOfThem(Operator operator) {
        for (int round = 0; round < 8; round++) {
            Bytes[] sources = new Bytes[operator == Operator.NOT ? 1 : random.nextInt(2, 5)];
            Arrays.setAll(sources, i -> string(7000));
            byte[] target = new byte[7000];
            random.nextBytes(target);
            int overwritten = random.nextInt(sources.length);
            sources[overwritten] = Bytes.wrap(target);
            boolean[] expected = new boolean[8 * target.length];
            for (int bit = 0; bit < expected.length; bit++) {
                expected[bit] = combine(operator, sources, bit);
            }
            new Combiner(operator, sources, target.length).writeTo(target);
            for (int bit = 0; bit < expected.length; bit++) {
                assertEquals(expected[bit], isSet(Bytes.wrap(target), bit));
            }
        }
    }

    private static boolean combine(Operator operator, Bytes[] sources, int bit) {
        long count = Stream.of(sources).filter(source -> isSet(source, bit)).count();
        boolean first = isSet(sources[0], bit);
        return switch (operator) {
            case AND -> count == sources.length;
            case OR -> count > 0;
            case XOR -> count % 2 == 1;
            case NOT -> !first;
            case DIFF -> first && count == 1;
            case DIFF1 -> !first && count > 0;
            case ANDOR -> first && count > 1;
            case ONE -> count == 1;
        };
    }
}
