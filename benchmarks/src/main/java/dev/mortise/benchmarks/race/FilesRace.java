package dev.mortise.benchmarks.race;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;

/** Saving and restarting. Each round takes a fresh server of each contender, on both cores, through every step in turn. */
final class FilesRace {
    static final String NAME = "files";

    private static final Duration WRITER_WARM_UP = Duration.ofSeconds(4);
    private static final int POLL_MILLIS = 100;

    /** Lower is better. */
    private enum Figure {
        FILL("Fill with the log on, s", "2.0x"),
        SAVE("SAVE, s", "2.0x"),
        FROM_LOG("Start from a log never rewritten, s", "2.0x"),
        FROM_DUMP("Start from a dump, s", "2.0x"),
        WORST_WAIT("Worst wait of a writer during BGSAVE, ms", "2.0x"),
        GROWTH("Memory added by BGSAVE under heavy writes, %", "20%"),
        RESIDENT("Resident after the start from a dump, MB", "");

        final String title;
        final String target;

        Figure(String title, String target) {
            this.title = title;
            this.target = target;
        }
    }

    private record Cell(Figure figure, Contender contender) {}

    private final String cores;
    private final List<RequestPool> fills;
    private final RequestPool singleWrites;
    private final RequestPool heavyWrites;
    private final Map<Cell, List<Double>> results = new HashMap<>();

    FilesRace(String cores, Scale scale) {
        this.cores = cores;
        int strings = scale.of(5_000_000);
        CommandGenerator zadd =
                (n, random) -> Words.words("ZADD orders " + random.nextInt(1 << 30), Words.key("order:", n));
        fills = Stream.of(
                        StringSuites.smallStrings(strings),
                        new Fill("orders", scale.of(1_000_000), 50, 64, zadd),
                        new Fill("hashes", scale.of(500_000), 50, 64, CollectionSuites::wholeHash))
                .map(RequestPool::of)
                .toList();
        singleWrites = RequestPool.of(new Workload("single writes", 1, 1, StringSuites.set("key:", strings, 16)));
        heavyWrites = RequestPool.of(new Workload("heavy writes", 50, 64, StringSuites.set("key:", strings, 16)));
    }

    /** Returns the medians as Markdown. */
    String run(List<Contender> contenders, int rounds) throws IOException, InterruptedException {
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 1; round <= rounds; round++, Collections.rotate(order, -1)) {
            for (Contender contender : order) {
                System.err.println(NAME + ": round " + round + ", " + contender.title());
                measure(contender);
            }
        }
        return render(contenders);
    }

    private void measure(Contender contender) throws IOException, InterruptedException {
        try (ServerGroup group = new ServerGroup(StringSuites.LOG_WITHOUT_REWRITES, cores)) {
            Server first = group.start(contender);
            long start = System.nanoTime();
            fills.forEach(pool -> new LoadGenerator(first, pool, 50).runOnce());
            start = recordTime(Figure.FILL, first, start);
            expect(first, "SAVE", "+OK");
            recordTime(Figure.SAVE, first, start);
            String keyCount = first.call("DBSIZE");

            Server fromLog = restart(group, first, Figure.FROM_LOG, keyCount, List.of());
            fromLog.stop();
            ServerGroup.delete(Server.dataIn(fromLog.directory()).resolve("appendonlydir"));
            Server fromDump = restart(group, fromLog, Figure.FROM_DUMP, keyCount, List.of("--appendonly", "no"));
            record(Figure.RESIDENT, fromDump, fromDump.residentBytes() / 1e6);
            measureBackgroundSaves(fromDump);
        }
    }

    private Server restart(ServerGroup group, Server old, Figure figure, String keyCount, List<String> options)
            throws IOException, InterruptedException {
        old.stop();
        long start = System.nanoTime();
        Server server = group.restart(old, options);
        recordTime(figure, server, start);
        expect(server, "DBSIZE", keyCount);
        return server;
    }

    private void measureBackgroundSaves(Server server) {
        LoadGenerator writer = new LoadGenerator(server, singleWrites, 1);
        writer.runFor(WRITER_WARM_UP);
        CompletableFuture<?> save = saveInBackground(server, () -> {});
        record(Figure.WORST_WAIT, server, writer.runUntil(save).waits().getMaxValue() / 1e6);
        save.join();

        LoadGenerator writers = new LoadGenerator(server, heavyWrites, 50);
        writers.runFor(WRITER_WARM_UP.dividedBy(2));
        long before = server.proportionalBytes();
        LongAccumulator peak = new LongAccumulator(Math::max, before);
        save = saveInBackground(server, () -> peak.accumulate(server.proportionalBytes()));
        writers.runUntil(save);
        save.join();
        record(Figure.GROWTH, server, 100.0 * (peak.get() - before) / before);
    }

    private static CompletableFuture<?> saveInBackground(Server server, Runnable atEachPoll) {
        return CompletableFuture.runAsync(() -> {
            try {
                Thread.sleep(POLL_MILLIS); // The load must be running by then.
                expect(server, "BGSAVE", "+Background saving started");
                do {
                    Thread.sleep(POLL_MILLIS);
                    atEachPoll.run();
                } while (server.call("INFO persistence").contains("rdb_bgsave_in_progress:1"));
                expect(server, "INFO persistence", "rdb_last_bgsave_status:ok");
            } catch (IOException | InterruptedException e) {
                throw server.failure(e);
            }
        });
    }

    private static void expect(Server server, String command, String expected) throws IOException {
        String reply = server.call(command);
        if (!reply.contains(expected)) {
            throw server.failure(new RaceException(command + " replied " + reply));
        }
    }

    /** Returns the time now. */
    private long recordTime(Figure figure, Server server, long startNanos) {
        record(figure, server, (System.nanoTime() - startNanos) / 1e9);
        return System.nanoTime();
    }

    private void record(Figure figure, Server server, double value) {
        results.computeIfAbsent(new Cell(figure, server.contender()), absent -> new ArrayList<>())
                .add(value);
    }

    private String render(List<Contender> contenders) {
        List<String> headings = new ArrayList<>(List.of("Work"));
        contenders.forEach(contender -> headings.add(contender.title()));
        headings.addAll(List.of("Better peer to Mortise", "Target"));
        MarkdownTable table = new MarkdownTable(headings);
        for (Figure figure : Figure.values()) {
            List<String> row = new ArrayList<>(List.of(figure.title));
            contenders.forEach(contender -> row.add(String.format(Locale.ROOT, "%.2f", median(figure, contender))));
            OptionalDouble best = contenders.stream()
                    .filter(contender -> contender != Contender.MORTISE)
                    .mapToDouble(peer -> median(figure, peer))
                    .min();
            boolean hasRatio = best.isPresent() && contenders.contains(Contender.MORTISE) && figure != Figure.GROWTH;
            row.add(
                    hasRatio
                            ? String.format(
                                    Locale.ROOT, "%.2fx", best.getAsDouble() / median(figure, Contender.MORTISE))
                            : "");
            row.add(figure.target);
            table.add(row);
        }
        return "## " + NAME + "\n\n" + table.render();
    }

    private double median(Figure figure, Contender contender) {
        return Measurement.median(requireNonNull(results.get(new Cell(figure, contender))).stream()
                .mapToDouble(value -> value));
    }
}
