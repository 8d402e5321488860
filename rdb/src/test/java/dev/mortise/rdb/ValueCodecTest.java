package dev.mortise.rdb;

import static dev.mortise.rdb.Samples.CODEC;
import static dev.mortise.rdb.Samples.assertMalformed;
import static dev.mortise.rdb.Samples.hex;
import static dev.mortise.rdb.Samples.readingType;
import static dev.mortise.rdb.Samples.string;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.ValueReader;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.rdb.Samples.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueCodecTest {
    /** The version and the checksum. */
    private static final int TRAILER = 10;

    private static final Reading READING =
            new Reading(-1, -0.0, Float.NaN, List.of(Bytes.of("ab".repeat(30)), Bytes.of(300)));
    private static final Bytes PAYLOAD = dump(new TypedValue<>(Samples.READING, READING));

    private final Random random = new Random(1);

    @Test
    void dumpedValueIsRestored() {
        Stream.generate(() -> Samples.value(random)).limit(3000).forEach(value -> {
            Bytes payload = dump(value);
            assertTrue(ValueCodec.isIntact(payload));
            assertEquals(value, CODEC.restore(payload));
        });
    }

    @ParameterizedTest
    @CsvSource({
        "0,c000",
        "-128,c080",
        "128,c18000",
        "-32769,c2ff7fffff",
        "2147483647,c2ffffff7f",
        "2147483648,0a32313437343833363438",
        "-0,022d30",
        "01,023031",
        "'',00"
    })
    void stringIsAnIntegerOnlyIfItWouldPrintTheSame(String text, String encoded) {
        Bytes payload = dump(string(text));
        assertArrayEquals(
                hex("00" + encoded + "0900"),
                payload.slice(0, payload.length() - 8).toArray());
        assertEquals(string(text), CODEC.restore(payload));
    }

    @ParameterizedTest
    @CsvSource({
        "-300,00c1d4fe0e00b49f5e5cad8dca5f",
        "one two one two one two three one two one two,00c3192d086f6e652074776f206fe00607047468726565e0051501776f0e0025c7cd51d8ad1da5"
    })
    void payloadOfRedisIsRestored(String text, String dumped) {
        Bytes payload = Bytes.wrap(hex("ff" + dumped + "ff")).slice(1, 1 + dumped.length() / 2);
        assertTrue(ValueCodec.isIntact(payload));
        assertEquals(string(text), CODEC.restore(payload));
    }

    @Test
    void truncatedOrChangedPayloadIsNotIntact() {
        for (int length = 0; length < PAYLOAD.length(); length++) {
            assertFalse(ValueCodec.isIntact(PAYLOAD.slice(0, length)));
            assertFalse(ValueCodec.isIntact(Bytes.wrap(Samples.mutate(random, PAYLOAD.toArray(), PAYLOAD.length()))));
        }
    }

    @Test
    void valueOfAnyOtherLengthIsRefused() {
        for (int length = TRAILER; length < PAYLOAD.length(); length++) {
            Bytes cut = PAYLOAD.slice(0, length);
            assertMalformed("ends early", () -> CODEC.restore(cut));
        }
        assertMalformed("1 bytes follow", () -> CODEC.restore(withTrailer("00 0161 00")));
    }

    /** A client can put a right checksum on any bytes, so the checksum protects nothing here. */
    @Test
    void mutatedValueLoadsOrIsMalformed() {
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] payload = ValueCodec.dump(Samples.value(random), RdbDialect.REDIS);
            try {
                CODEC.restore(Bytes.wrap(Samples.mutate(random, payload, payload.length - TRAILER)));
            } catch (MalformedDataException e) {
                assertTrue(e.getCause() == null || e.getCause() instanceof MalformedDataException, e::toString);
                refused++;
            }
        }
        assertTrue(refused > 2000);
    }

    @ParameterizedTest
    @CsvSource({
        "00 807fffff00 61,ends early",
        "00 81ffffffffffffffff,ends early",
        "00 c3 01 807fffff00 00,impossible length",
        "00 c3 01 80ffffffff 00,longer than 2 GB",
        "00 c4,no length starts",
        "63 00,RDB type 99"
    })
    void impossibleFieldIsRefused(String value, String problem) {
        assertMalformed(problem, () -> CODEC.restore(withTrailer(value)));
    }

    @Test
    void moduleValueStaysOpaqueOrNeedsAVersionAtLeastAsNew() {
        assertEquals(
                PAYLOAD, Bytes.wrap(ValueCodec.dump(new ValueCodec(List.of()).restore(PAYLOAD), RdbDialect.REDIS)));
        assertMalformed("saved by version 3", () -> restoreWith(readingType(), 2, Reading::load));
        assertEquals(READING, restoreWith(readingType(), DataType.MAX_VERSION, in -> {
            assertEquals(3, in.version());
            return Reading.load(in);
        }));
    }

    @Test
    void faultOfALoaderIsNamed() {
        assertMalformed(
                "expected a string but found an integer",
                () -> restoreWith(readingType(), 3, in -> new Reading(in.readBytes().length, 0, 0, List.of())));
        assertMalformed(
                "IllegalStateException: no",
                () -> restoreWith(readingType(), 3, in -> {
                    throw new IllegalStateException("no");
                }));
        assertMalformed("returned null", () -> restoreWith(readingType(), 3, in -> null));
    }

    @Test
    void valueWhoseLoaderLeftFieldsUnreadIsRefusedAndFreed() {
        List<Reading> freed = new ArrayList<>();
        assertMalformed(
                "expected the end of the value", () -> restoreWith(readingType().free(freed::add), 3, in -> READING));
        assertEquals(List.of(READING), freed);
    }

    @Test
    void moduleIdPacksNameAndVersion() {
        assertEquals(1L << 58 | 63L << 10 | 5, new ModuleTypeId("BAAAAAAA_", 5).bits());
        random.longs(1000)
                .forEach(bits -> assertEquals(bits, ModuleTypeId.of(bits).bits()));
    }

    private static Object restoreWith(
            DataType.Builder<Reading> type, int version, Function<ValueReader, Reading> load) {
        return new ValueCodec(List.of(type.codec(version, Reading::save, load)))
                .restore(PAYLOAD)
                .value();
    }

    private static Bytes dump(TypedValue<?> value) {
        return Bytes.wrap(ValueCodec.dump(value, RdbDialect.REDIS));
    }

    private static Bytes withTrailer(String value) {
        return Bytes.wrap(hex(value + "00".repeat(TRAILER)));
    }
}
