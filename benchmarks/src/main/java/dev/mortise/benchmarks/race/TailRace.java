package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The waits of clients that send at a fixed rate, half of the faster peer's peak, while the server has other work. */
final class TailRace {
    static final String NAME = "tail";

    private static final int CONNECTIONS = 50;
    private static final int PIPELINE = 16;
    private static final Duration PHASE = Duration.ofSeconds(4);

    private final Race race;
    private final int keys;
    private final RequestPool fill;
    private final RequestPool mixed;
    private final RequestPool growth;
    private final Costs costs = new Costs(NAME);
    private double batchesPerSecond;

    TailRace(Race race, Scale scale) {
        this.race = race;
        keys = scale.of(1_000_000);
        fill = RequestPool.of(StringSuites.smallStrings(keys));
        CommandGenerator set = StringSuites.set("key:", keys, 16);
        mixed = RequestPool.of(new Workload(
                "mixed",
                CONNECTIONS,
                PIPELINE,
                (n, random) ->
                        n % 2 == 0 ? set.command(n, random) : List.of("GET", Words.key("key:", random.nextInt(keys)))));
        growth = RequestPool.of(new Workload(
                "growth",
                CONNECTIONS,
                PIPELINE,
                (n, random) -> List.of("SET", Words.key("new:", n), Words.letters(16, random))));
    }

    String run() throws IOException, InterruptedException {
        for (Contender contender : race.contenders()) {
            if (contender != Contender.MORTISE || race.contenders().size() == 1) {
                try (ServerGroup group = new ServerGroup(StringSuites.LOG_WITHOUT_REWRITES, race.serverCore())) {
                    Server server = group.start(contender);
                    new LoadGenerator(server, fill, CONNECTIONS).runOnce();
                    batchesPerSecond = Math.max(
                            batchesPerSecond,
                            new LoadGenerator(server, mixed, CONNECTIONS)
                                            .runFor(PHASE)
                                            .rate()
                                    / PIPELINE
                                    / 2);
                }
            }
        }
        return costs.measure(race.contenders(), race.rounds(), this::measure)
                + String.format(Locale.ROOT, "%nAt %,.0f commands a second.%n", batchesPerSecond * PIPELINE);
    }

    private void measure(Contender contender) throws IOException, InterruptedException {
        try (ServerGroup group = new ServerGroup(StringSuites.LOG_WITHOUT_REWRITES, race.serverCore())) {
            long start = System.nanoTime();
            Server server = group.start(contender);
            costs.recordTime(new Costs.Figure("Launch to the first reply, s", ""), server, start);
            LoadGenerator load = new LoadGenerator(server, mixed, CONNECTIONS);
            LoadGenerator newKeys = new LoadGenerator(server, growth, CONNECTIONS);
            record("The first second", server, load.runAtRate(batchesPerSecond, Duration.ofSeconds(1)));
            new LoadGenerator(server, fill, CONNECTIONS).runOnce();
            load.warmUp(Duration.ofMillis(400));
            load.runAtRate(batchesPerSecond, PHASE);
            record("Steady", server, load.runAtRate(batchesPerSecond, PHASE));
            record("Growth", server, newKeys.runAtRate(batchesPerSecond, PHASE));

            server.expect("BGREWRITEAOF", "started");
            record("A rewrite", server, load.runAtRate(batchesPerSecond, PHASE));

            long deadline = System.currentTimeMillis() + 6000;
            Fill doomed = new Fill(
                    "doomed",
                    keys / 2,
                    CONNECTIONS,
                    64,
                    (n, random) -> Words.words("SET", Words.key("old:", n), "value PXAT " + deadline));
            new LoadGenerator(server, RequestPool.of(doomed), CONNECTIONS).runOnce();
            load.runAtRate(batchesPerSecond, Duration.ofMillis(Math.max(10, deadline - System.currentTimeMillis())));
            record("Mass expiry", server, load.runAtRate(batchesPerSecond, PHASE));

            server.expect(
                    "CONFIG SET maxmemory-policy allkeys-lru maxmemory "
                            + server.call("INFO memory").replaceFirst("(?s).*used_memory:(\\d+).*", "$1"),
                    "+OK");
            record("Eviction", server, newKeys.runAtRate(batchesPerSecond, PHASE));
        }
    }

    private void record(String phase, Server server, Measurement measured) {
        costs.record(
                new Costs.Figure(phase + ": p99.9, ms", "1.0x"),
                server,
                measured.waits().getValueAtPercentile(99.9) / 1e6);
        costs.record(
                new Costs.Figure(phase + ": worst wait, ms", ""),
                server,
                measured.waits().getMaxValue() / 1e6);
    }
}
