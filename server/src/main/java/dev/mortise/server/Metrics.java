package dev.mortise.server;

import dev.mortise.StartupException;
import dev.mortise.engine.Engine;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Serves the numbers of {@code INFO} to Prometheus, each as {@code mortise_} and its name there. */
final class Metrics implements MultiCollector {
    /** The lines that are one of many, each with several numbers: their prefix, their metrics' prefix, and their label. */
    private static final List<List<String>> FAMILIES = List.of(
            List.of("cmdstat_", "command_", "command"),
            List.of("errorstat_", "error_", "code"),
            List.of("db", "db_", "db"));

    private final Engine engine;

    private Metrics(Engine engine) {
        this.engine = engine;
    }

    static Closeable serve(Engine engine, String address, int port) {
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register(new Metrics(engine));
        try {
            return HTTPServer.builder()
                    .hostname(address)
                    .port(port)
                    .registry(registry)
                    .buildAndStart();
        } catch (IOException e) {
            throw new StartupException(
                    "cannot serve metrics on port " + port + " of " + address + ": " + e.getMessage(), e);
        }
    }

    @Override
    public MetricSnapshots collect() {
        Map<String, UnknownSnapshot.Builder> metrics = new TreeMap<>();
        engine.lock()
                .call(() -> engine.catalog().info().print(section -> true))
                .lines()
                .map(line -> line.split(":", 2))
                .filter(field -> field.length == 2)
                .forEach(field -> {
                    add(metrics, field[0], Labels.EMPTY, field[1]);
                    for (List<String> family : FAMILIES) {
                        if (field[0].startsWith(family.get(0))) {
                            Labels labels = Labels.of(
                                    family.get(2),
                                    field[0].substring(family.get(0).length()));
                            Stream.of(field[1].split(","))
                                    .map(part -> part.split("=", 2))
                                    .filter(part -> part.length == 2)
                                    .forEach(part -> add(metrics, family.get(1) + part[0], labels, part[1]));
                        }
                    }
                });
        return new MetricSnapshots(metrics.values().stream()
                .<MetricSnapshot>map(UnknownSnapshot.Builder::build)
                .toList());
    }

    private static void add(Map<String, UnknownSnapshot.Builder> metrics, String field, Labels labels, String value) {
        String number = value.equals("ok") ? "1" : value.equals("err") ? "0" : value;
        if (number.matches("-?\\d{1,20}(\\.\\d+)?")) {
            metrics.computeIfAbsent(
                            "mortise_" + field.replaceAll("\\W", "_"),
                            name -> UnknownSnapshot.builder().name(name))
                    .dataPoint(UnknownSnapshot.UnknownDataPointSnapshot.builder()
                            .labels(labels)
                            .value(Double.parseDouble(number))
                            .build());
        }
    }
}
