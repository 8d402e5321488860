package dev.mortise.benchmarks.race;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class MeasurementTest {
    @Test
    void disturbedRoundShowsInTheWaitsButNotInTheRate() {
        Measurement summary = Measurement.summarize(List.of(round(100, 5), round(1, 900), round(110, 4)));
        assertEquals(100, summary.rate());
        assertEquals(3, summary.waits().getTotalCount());
        assertEquals(900, summary.waits().getMaxValue());
    }

    @Test
    void medianOfAnEvenCountLiesBetweenTheMiddleTwo() {
        List<Measurement> rounds = List.of(round(90, 1), round(10, 1), round(30, 1), round(20, 1));
        assertEquals(25, Measurement.summarize(rounds).rate());
    }

    static Measurement round(double rate, long waitNanos) {
        Histogram waits = new Histogram(Measurement.SIGNIFICANT_DIGITS);
        waits.recordValue(waitNanos);
        return new Measurement(rate, waits);
    }
}
