package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainDecimalsTest {
    private final RandomGenerator random = new SplittableRandom(1);

    @Test
    void parsingAgreesWithTheJdk() {
        for (int i = 0; i < 300_000; i++) {
            String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(3, 63), random.nextInt(19))
                    .toPlainString();
            assertEquals(Double.parseDouble(text), Numbers.parseDouble(Bytes.of(text)), text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"4503599627370496.5", "4503599627370497.5", "9007199254740993", "1.", ".5", "-0"})
    void tiesAndOddFormsParseAsInTheJdk(String text) {
        assertEquals(Double.parseDouble(text), Numbers.parseDouble(Bytes.of(text)));
    }

    @Test
    void printingGivesTheNearestOfTheShortestDecimals() {
        for (int i = 0; i < 40_000; i++) {
            double full = Math.scalb(random.nextDouble(-2, 2), random.nextInt(-6, 52));
            double value = i % 2 == 0
                    ? full
                    : new BigDecimal(full).round(new MathContext(1 + i % 17)).doubleValue();
            BigDecimal printed = new BigDecimal(Numbers.print(value));
            if (PlainDecimals.canPrint(value) && printed.scale() > 0) {
                BigDecimal exact = new BigDecimal(value);
                assertEquals(value, Double.parseDouble(printed.toString()));
                assertEquals(exact.setScale(printed.scale(), RoundingMode.HALF_EVEN), printed);
                assertNotEquals(
                        value,
                        Double.parseDouble(exact.setScale(printed.scale() - 1, RoundingMode.HALF_EVEN)
                                .toString()));
            }
        }
    }
}
