package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;

/** Saving and restarting. Each round takes a fresh server of each contender, on both cores, through every step in turn. */
final class FilesRace {
    static final String NAME = "files";

    private static final Duration WRITER_WARM_UP = Duration.ofSeconds(4);
    private static final int POLL_MILLIS = 100;

    private static final Costs.Figure FILL = new Costs.Figure("Fill with the log on, s", "2.0x");
    private static final Costs.Figure SAVE = new Costs.Figure("SAVE, s", "2.0x");
    private static final Costs.Figure FROM_LOG = new Costs.Figure("Start from a log never rewritten, s", "2.0x");
    private static final Costs.Figure FROM_DUMP = new Costs.Figure("Start from a dump, s", "2.0x");
    private static final Costs.Figure WORST_WAIT = new Costs.Figure("Worst wait of a writer during BGSAVE, ms", "2.0x");
    private static final Costs.Figure GROWTH = new Costs.Figure("Memory added by BGSAVE under heavy writes, %", "20%");
    private static final Costs.Figure RESIDENT = new Costs.Figure("Resident after the start from a dump, MB", "");

    private final String cores;
    private final List<RequestPool> fills;
    private final RequestPool singleWrites;
    private final RequestPool heavyWrites;
    private final Costs costs = new Costs(NAME);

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
        return costs.measure(contenders, rounds, this::measure);
    }

    private void measure(Contender contender) throws IOException, InterruptedException {
        try (ServerGroup group = new ServerGroup(StringSuites.LOG_WITHOUT_REWRITES, cores)) {
            Server first = group.start(contender);
            long start = System.nanoTime();
            fills.forEach(pool -> new LoadGenerator(first, pool, 50).runOnce());
            start = costs.recordTime(FILL, first, start);
            first.expect("SAVE", "+OK");
            costs.recordTime(SAVE, first, start);
            String keyCount = first.call("DBSIZE");

            Server fromLog = restart(group, first, FROM_LOG, keyCount, List.of());
            fromLog.stop();
            ServerGroup.delete(Server.dataIn(fromLog.directory()).resolve("appendonlydir"));
            Server fromDump = restart(group, fromLog, FROM_DUMP, keyCount, List.of("--appendonly", "no"));
            costs.record(RESIDENT, fromDump, fromDump.residentBytes() / 1e6);
            measureBackgroundSaves(fromDump);
        }
    }

    private Server restart(ServerGroup group, Server old, Costs.Figure figure, String keyCount, List<String> options)
            throws IOException, InterruptedException {
        old.stop();
        long start = System.nanoTime();
        Server server = group.restart(old, options);
        costs.recordTime(figure, server, start);
        server.expect("DBSIZE", keyCount);
        return server;
    }

    private void measureBackgroundSaves(Server server) {
        LoadGenerator writer = new LoadGenerator(server, singleWrites, 1);
        writer.runFor(WRITER_WARM_UP);
        CompletableFuture<?> save = saveInBackground(server, () -> {});
        costs.record(WORST_WAIT, server, writer.runUntil(save).waits().getMaxValue() / 1e6);
        save.join();

        LoadGenerator writers = new LoadGenerator(server, heavyWrites, 50);
        writers.runFor(WRITER_WARM_UP.dividedBy(2));
        long before = server.proportionalBytes();
        LongAccumulator peak = new LongAccumulator(Math::max, before);
        save = saveInBackground(server, () -> peak.accumulate(server.proportionalBytes()));
        writers.runUntil(save);
        save.join();
        costs.record(GROWTH, server, 100.0 * (peak.get() - before) / before);
    }

    private static CompletableFuture<?> saveInBackground(Server server, Runnable atEachPoll) {
        return CompletableFuture.runAsync(() -> {
            try {
                Thread.sleep(POLL_MILLIS); // The load must be running by then.
                server.expect("BGSAVE", "+Background saving started");
                do {
                    Thread.sleep(POLL_MILLIS);
                    atEachPoll.run();
                } while (server.call("INFO persistence").contains("rdb_bgsave_in_progress:1"));
                server.expect("INFO persistence", "rdb_last_bgsave_status:ok");
            } catch (IOException | InterruptedException e) {
                throw server.failure(e);
            }
        });
    }
}
