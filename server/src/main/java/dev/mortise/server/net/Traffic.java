package dev.mortise.server.net;

import dev.mortise.api.Registry;
import dev.mortise.engine.Statistics;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;

/** The network's lines of {@code INFO stats}. Any thread may count. */
final class Traffic {
    private static final int SAMPLES_PER_RATE = 5;

    private record Sample(long nanos, long commands, long bytesIn, long bytesOut) {}

    private final Map<String, LongAdder> counters = new LinkedHashMap<>();

    final AtomicInteger connected = new AtomicInteger();
    final LongAdder accepted = counter("total_connections_received");
    final LongAdder rejected = counter("rejected_connections");
    final LongAdder bytesIn = counter("total_net_input_bytes");
    final LongAdder bytesOut = counter("total_net_output_bytes");
    final LongAdder evictedClients = counter("evicted_clients");
    final LongAdder inputDisconnections = counter("client_query_buffer_limit_disconnections");
    final LongAdder outputDisconnections = counter("client_output_buffer_limit_disconnections");

    private final Statistics statistics;

    /** Guarded by the engine's lock. */
    private final ArrayDeque<Sample> samples = new ArrayDeque<>();

    Traffic(Statistics statistics, Registry registry) {
        this.statistics = statistics;
        statistics.onReset(() -> {
            counters.values().forEach(LongAdder::reset);
            samples.clear();
        });
        registry.info("stats", info -> {
            counters.forEach((name, count) -> info.add(name, count.sum()));
            info.add("instantaneous_ops_per_sec", Math.round(rate(Sample::commands)));
            info.add("instantaneous_input_kbps", String.format(Locale.ROOT, "%.2f", rate(Sample::bytesIn) / 1024));
            info.add("instantaneous_output_kbps", String.format(Locale.ROOT, "%.2f", rate(Sample::bytesOut) / 1024));
        });
    }

    private LongAdder counter(String name) {
        return counters.computeIfAbsent(name, absent -> new LongAdder());
    }

    void sample() {
        samples.add(new Sample(System.nanoTime(), statistics.commandCount(), bytesIn.sum(), bytesOut.sum()));
        if (samples.size() > SAMPLES_PER_RATE) {
            samples.removeFirst();
        }
    }

    private double rate(ToLongFunction<Sample> total) {
        return samples.size() < 2
                ? 0
                : 1e9
                        * (total.applyAsLong(samples.getLast()) - total.applyAsLong(samples.getFirst()))
                        / (samples.getLast().nanos - samples.getFirst().nanos);
    }
}
