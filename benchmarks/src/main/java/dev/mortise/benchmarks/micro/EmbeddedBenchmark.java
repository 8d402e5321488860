package dev.mortise.benchmarks.micro;

import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Commands through {@link Mortise}, without files, and the start of a server with a port. */
public class EmbeddedBenchmark extends Microbenchmark {
    private static final int KEYS = 10_000;

    private final Mortise db = Mortise.builder().start();
    private final Bytes[] keys =
            IntStream.range(0, KEYS).mapToObj(Microbenchmark::key).toArray(Bytes[]::new);
    private final Bytes value = key(0);
    private final Map<Bytes, Bytes> map = new ConcurrentHashMap<>();

    @Setup
    public void fill() {
        Stream.of(keys).forEach(key -> db.set(key, value));
        Stream.of(keys).forEach(key -> map.put(key.copy(), value.copy()));
    }

    @TearDown
    public void close() {
        db.close();
    }

    @Benchmark
    public @Nullable Bytes get() {
        return db.get(keys[random.nextInt(KEYS)]);
    }

    @Benchmark
    public void set() {
        db.set(keys[random.nextInt(KEYS)], value);
    }

    /** A yardstick for the machine. */
    @Benchmark
    public @Nullable Bytes mapGet() {
        return map.get(keys[random.nextInt(KEYS)]);
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    public int startAndStop() {
        try (Mortise server = Mortise.builder().port(0).start()) {
            return server.port();
        }
    }
}
