package dev.mortise.api;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    private final Random random = new Random(1);

    @Test
    void longsOfEveryLengthPrintAndParseBack() {
        LongStream powersOfTen = LongStream.iterate(1, power -> power * 10).limit(19);
        LongStream edges = LongStream.concat(powersOfTen, LongStream.of(Long.MIN_VALUE))
                .flatMap(edge -> LongStream.of(edge, edge - 1, -edge, 1 - edge));
        LongStream.concat(edges, random.longs(10_000).map(bits -> bits >> random.nextInt(64)))
                .forEach(value -> {
                    byte[] padded = "#".repeat(Numbers.MAX_LONG_LENGTH + 1).getBytes(US_ASCII);
                    Bytes text = Bytes.wrap(padded).slice(1, Numbers.print(value, padded, 1));
                    assertEquals(Long.toString(value), text.toString());
                    assertEquals(value, Numbers.parseLong(text));
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "+1",
                "-0",
                "00",
                "01",
                " 1",
                "1 ",
                "1.0",
                "1e3",
                "٣",
                "9223372036854775808",
                "-9223372036854775809",
                "9999999999999999999",
                "18446744073709551617"
            })
    void textThatNoLongPrintsAsIsRefused(String text) {
        assertFalse(Numbers.isLong(Bytes.of(text)));
        assertEquals(7, Numbers.parseOr(Bytes.of(text), 7));
        assertError("ERR value is not an integer or out of range", () -> Numbers.parseLong(Bytes.of(text)));
    }

    /** What Redis 8.8 replies to a {@code ZSCORE} of the score on the left. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            0,                       0
            -0,                      -0
            +1,                      1
            5.,                      5
            -.5,                     -0.5
            0x10,                    16
            0x1.8p1,                 3
            0e999999999999,          0
            +inf,                    inf
            -Infinity,               -inf
            1e17,                    100000000000000000
            4611686018427387904,     4611686018427387904
            4611686018427388928,     4611686018427389000
            1.234567890123e19,       12345678901230000000
            1e19,                    1e+19
            1e-6,                    0.000001
            1e-7,                    1e-7
            0.00123456789,           0.00123456789
            0.000123456789,          1.23456789e-4
            1234.1234567,            1234.1234567
            12345.123456,            12345.123456
            12345.1234567,           1.23451234567e+4
            5.684341886080802e-14,   5.684341886080802e-14
            4.9e-324,                5e-324
            1.7976931348623157e308,  1.7976931348623157e+308
            """)
    void doubleIsReadAndPrintedAsInRedis(String text, String printed) {
        assertEquals(printed, Numbers.print(Numbers.parseDouble(Bytes.of(text))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e+23", "2e+23", "8.41e+21"})
    void doubleHasFewerDigitsThanJava17GivesIt(String text) {
        assertEquals(text, Numbers.print(Double.parseDouble(text)));
    }

    @Test
    void printedDoubleReadsBackAndNoShorterOneDoes() {
        DoubleStream powersOfTwo = IntStream.range(-1074, 1024).mapToDouble(power -> Math.scalb(1.0, power));
        DoubleStream any =
                random.longs(5000).mapToDouble(Double::longBitsToDouble).filter(Double::isFinite);
        Stream.of(powersOfTwo, any, random.doubles(5000, -1e6, 1e6))
                .flatMap(DoubleStream::boxed)
                .filter(value -> Math.abs(value) < 0x1p53 || Math.abs(value) > 0x1p62) // Those between print as longs.
                .forEach(NumbersTest::assertShortest);
    }

    private static void assertShortest(double value) {
        String text = Numbers.print(value);
        assertEquals(value, Numbers.parseDouble(Bytes.of(text)));
        int fewer = new BigDecimal(text).stripTrailingZeros().precision() - 1;
        if (fewer > 0) {
            for (RoundingMode side : List.of(RoundingMode.FLOOR, RoundingMode.CEILING)) {
                assertNotEquals(
                        value,
                        new BigDecimal(value)
                                .round(new MathContext(fewer, side))
                                .doubleValue(),
                        text);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ".",
                " 1",
                "1 ",
                "1f",
                "1d",
                "1e",
                "1e+",
                "+-1",
                "0x",
                "nan",
                "infi",
                "1e5000",
                "1e-5000",
                "1e99999999999"
            })
    void textThatIsNoFloatIsRefused(String text) {
        assertError("ERR value is not a valid float", () -> Numbers.parseDouble(Bytes.of(text)));
        assertError("ERR value is not a valid float", () -> add("1", text));
    }

    @ParameterizedTest
    @CsvSource({
        "0.1,0.2,0.3",
        "10.50,-0.5,10",
        "5e3,2e2,5200",
        "0x10,.5,16.5",
        "-0,0,0",
        "0,-1e-400,0",
        "0,5.684341886080802e-14,0.00000000000005684"
    })
    void decimalsAddWithoutBinaryError(String first, String second, String sum) {
        assertEquals(sum, add(first, second));
    }

    @ParameterizedTest
    @CsvSource({"1,inf", "-inf,1", "1e4932,1e4932"})
    void sumMustBeFinite(String first, String second) {
        assertError("ERR increment would produce NaN or Infinity", () -> add(first, second));
    }

    private static String add(String first, String second) {
        return Numbers.addDecimals(Bytes.of(first), Bytes.of(second)).toString();
    }

    private static void assertError(String message, Runnable action) {
        assertEquals(message, assertThrows(CommandException.class, action::run).getMessage());
    }
}
