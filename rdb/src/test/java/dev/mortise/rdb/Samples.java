package dev.mortise.rdb;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.api.spi.TypedValue;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** A type in each of the two framings, and values for them. */
final class Samples {
    static final DataType<Bytes> STRING = DataType.of("string", () -> Bytes.EMPTY)
            .memory(Bytes::length)
            .redisCodec(0, (bytes, out) -> out.writeBytes(bytes), in -> Bytes.wrap(in.readBytes()));
    static final DataType<Reading> READING = readingType().codec(3, Reading::save, Reading::load);
    static final ValueCodec CODEC = new ValueCodec(List.of(STRING, READING));

    private Samples() {}

    /** Has a field of every kind. */
    record Reading(long time, double value, float error, List<Bytes> labels) {
        void save(ValueWriter out) {
            out.writeSigned(time);
            out.writeDouble(value);
            out.writeFloat(error);
            out.writeUnsigned(labels.size());
            labels.forEach(out::writeBytes);
        }

        static Reading load(ValueReader in) {
            return new Reading(
                    in.readSigned(),
                    in.readDouble(),
                    in.readFloat(),
                    Stream.generate(() -> Bytes.wrap(in.readBytes()))
                            .limit(in.readCount())
                            .toList());
        }
    }

    static DataType.Builder<Reading> readingType() {
        return DataType.of("reading-1", () -> new Reading(0, 0, 0, List.of())).memory(reading -> 40);
    }

    static TypedValue<Bytes> string(String text) {
        return new TypedValue<>(STRING, Bytes.of(text));
    }

    static TypedValue<?> value(Random random) {
        if (random.nextBoolean()) {
            return new TypedValue<>(STRING, text(random));
        }
        List<Bytes> labels =
                Stream.generate(() -> text(random)).limit(random.nextInt(4)).toList();
        return new TypedValue<>(
                READING, new Reading(number(random), random.nextGaussian(), random.nextFloat(), labels));
    }

    /** A number, noise or repetitive text, since each is stored in its own way. */
    static Bytes text(Random random) {
        return switch (random.nextInt(3)) {
            case 0 -> Bytes.of(number(random));
            case 1 -> Bytes.wrap(noise(random, random.nextInt(80), 256));
            default -> Bytes.wrap(noise(random, random.nextInt(200), 2));
        };
    }

    static byte[] noise(Random random, int length, int alphabetSize) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(alphabetSize);
        }
        return bytes;
    }

    /** A copy in which one of the first {@code limit} bytes differs. */
    static byte[] mutate(Random random, byte[] original, int limit) {
        byte[] bytes = original.clone();
        bytes[random.nextInt(limit)] ^= (byte) random.nextInt(1, 256);
        return bytes;
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static void assertMalformed(String problem, Executable action) {
        String message = assertThrows(MalformedDataException.class, action).getMessage();
        assertTrue(message.contains(problem), message);
    }

    private static long number(Random random) {
        return random.nextLong() >> random.nextInt(64);
    }
}
