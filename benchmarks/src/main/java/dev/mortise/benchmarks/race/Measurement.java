package dev.mortise.benchmarks.race;

import java.util.List;
import java.util.stream.DoubleStream;
import org.HdrHistogram.Histogram;

/**
 * How one server did.
 *
 * @param rate commands per second
 * @param waits for each batch, the nanoseconds from sending its first byte to reading its last reply
 */
record Measurement(double rate, Histogram waits) {
    static final int SIGNIFICANT_DIGITS = 3;

    /** The median rate, which ignores a disturbed round, and the waits of every round, which hide nothing. */
    static Measurement summarize(List<Measurement> rounds) {
        double median = median(rounds.stream().mapToDouble(Measurement::rate));
        Histogram waits = new Histogram(SIGNIFICANT_DIGITS);
        rounds.forEach(round -> waits.add(round.waits()));
        return new Measurement(median, waits);
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
