package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataTypeTest {
    private static final String NAME = "Text_v-01";

    private final DataType.Builder<String> builder = named(NAME);

    @ParameterizedTest
    @ValueSource(strings = {"", "eight-08", "ten-chars0", "has space", "accenté-1"})
    void moduleTypeNeedsANameThatFitsTheFormat(String name) {
        assertInvalid("exactly nine", () -> complete(named(name), 0));
    }

    @Test
    void versionHasTenBits() {
        assertEquals(1023, complete(builder, 1023).version());
        assertInvalid("from 0 to 1023", () -> complete(builder, 1024));
        assertInvalid("from 0 to 1023", () -> complete(builder, -1));
    }

    @Test
    void memoryEstimateIsRequired() {
        assertInvalid("no memory estimate", () -> complete(DataType.of(NAME, () -> ""), 0));
    }

    @Test
    void encodingsKeepTheirOrderAndEndWithOneThatAcceptsAll() {
        builder.encoding("large")
                .inlineEncoding("tiny", String::isEmpty, Bytes::of, bytes -> "")
                .encoding("small", text -> text.length() < 5);
        List<Encoding<String>> encodings = complete(builder, 0).encodings();
        assertEquals(
                List.of("tiny", "small", "large"),
                encodings.stream().map(Encoding::name).toList());
        assertTrue(encodings.get(2).accepts().test("any text at all"));
        assertNull(encodings.get(2).inline());
    }

    @Test
    void lastEncodingCountsTowardsTheLimit() {
        IntStream.range(1, DataType.MAX_ENCODINGS).forEach(i -> builder.encoding("e" + i, String::isEmpty));
        assertEquals(DataType.MAX_ENCODINGS, complete(builder, 0).encodings().size());
        assertInvalid("more than 8 encodings", () -> complete(builder.encoding("extra", String::isEmpty), 0));
    }

    @Test
    void typeOfRedisHasAnyNameAndClaimsTypeBytes() {
        DataType<String> type = completeForRedis(named("hash"), 4, 13, 16);
        assertEquals(Set.of(4, 13, 16), type.typeBytes());
        assertEquals(4, type.version());
        assertEquals(Set.of(), complete(builder, 4).typeBytes());
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 7, 243, 255, 256})
    void typeByteThatMeansSomethingElseInAFileIsRefused(int typeByte) {
        assertInvalid("RDB type byte", () -> completeForRedis(builder, typeByte));
        assertInvalid("RDB type byte", () -> completeForRedis(builder, 0, typeByte));
    }

    @Test
    void nullFromAFactoryIsCaughtAtOnce() {
        DataType<String> type = complete(DataType.<String>of(NAME, () -> null).memory(String::length), 0);
        assertThrows(NullPointerException.class, type::create);
    }

    private static DataType.Builder<String> named(String name) {
        return DataType.of(name, () -> "").memory(String::length);
    }

    private static DataType<String> complete(DataType.Builder<String> builder, int version) {
        return builder.codec(version, (text, out) -> out.writeString(text), ValueReader::readString);
    }

    private static DataType<String> completeForRedis(DataType.Builder<String> builder, int typeByte, int... others) {
        return builder.redisCodec(typeByte, (text, out) -> out.writeString(text), ValueReader::readString, others);
    }

    private static void assertInvalid(String problem, Runnable action) {
        String message =
                assertThrows(IllegalArgumentException.class, action::run).getMessage();
        assertTrue(message.contains(problem), message);
    }
}
