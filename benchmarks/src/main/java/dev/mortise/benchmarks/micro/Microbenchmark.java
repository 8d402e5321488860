package dev.mortise.benchmarks.micro;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The settings and the data that the benchmarks share. A score is the time for one key, command or reply. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public abstract class Microbenchmark {
    /** The commands of one pipeline. */
    static final int BATCH = 64;

    static final int KEY_LENGTH = 16;

    /** Fixed, so that every run has the same data. */
    final RandomGenerator random = new SplittableRandom(1);

    static Bytes key(int number) {
        return Bytes.of("key:" + (100_000_000_000L + number));
    }

    /** Words from a small vocabulary, so that a long value compresses as text does. */
    final Bytes text(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append("word").append(random.nextInt(100)).append(' ');
        }
        return Bytes.of(text.substring(0, length));
    }

    final List<Request> setCommands(int valueLength) {
        return IntStream.range(0, BATCH)
                .mapToObj(i -> Request.of("SET", key(i), text(valueLength)))
                .toList();
    }
}
