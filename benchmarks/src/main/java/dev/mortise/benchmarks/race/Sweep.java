package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Times every data command, on small and on large values, on one set of servers. */
final class Sweep {
    private static final int CONNECTIONS = 8;
    private static final int PIPELINE = 48;
    private static final int POOL_COMMANDS = 48_000;
    private static final long POOL_BYTES = 24 << 20;
    private static final int SUBSCRIBERS = 20;

    private static final int EMBEDDED_WARM_UP_RUNS = 4;

    enum Mode {
        PIPELINED,
        UNPIPELINED,
        /** Pipelined, with the log on. */
        LOGGED,
        /** Mortise alone, in this process. */
        EMBEDDED;

        String suiteName() {
            return this == PIPELINED ? "sweep" : "sweep-" + name().toLowerCase(Locale.ROOT);
        }
    }

    private final Mode mode;
    private final Race race;
    private final List<SweepData> sizes;

    Sweep(Mode mode, Race race, Scale scale) {
        this.mode = mode;
        this.race = race;
        this.sizes = SweepData.both(scale);
    }

    SweepReport run(Pattern only) throws IOException, InterruptedException {
        List<SweepCase> all = SweepCase.all(sizes);
        List<String> missing = SweepCase.missing(all);
        if (!missing.isEmpty()) {
            throw new RaceException("sweep.txt has no line for " + String.join(", ", missing));
        }
        List<SweepCase> cases =
                all.stream().filter(each -> only.matcher(each.name()).find()).toList();
        return mode == Mode.EMBEDDED ? runEmbedded(cases) : runServers(cases);
    }

    private List<Fill> fills() {
        return sizes.stream().flatMap(data -> data.fills().stream()).toList();
    }

    private SweepReport runServers(List<SweepCase> cases) throws IOException, InterruptedException {
        SweepReport report = new SweepReport(mode.suiteName(), race.contenders());
        try (ServerGroup group = new ServerGroup(
                mode == Mode.LOGGED ? List.of("--appendonly", "yes", "--save", "") : Suite.NO_PERSISTENCE,
                race.serverCore())) {
            List<Server> servers = new ArrayList<>();
            for (Contender contender : race.contenders()) {
                servers.add(group.start(contender));
                subscribe(servers.getLast());
            }
            for (Fill fill : fills()) {
                RequestPool pool = RequestPool.of(fill);
                servers.forEach(server -> new LoadGenerator(server, pool, fill.connections()).runOnce());
            }
            for (SweepCase each : cases) {
                System.err.println(mode.suiteName() + ": " + each.name());
                report.add(each, measure(each, servers));
            }
        }
        return report;
    }

    /** The subscribers read until the server is stopped. */
    private static void subscribe(Server server) throws IOException {
        for (int i = 0; i < SUBSCRIBERS; i++) {
            Socket socket = new Socket(Server.LOOPBACK, server.address().getPort());
            socket.getOutputStream().write("SUBSCRIBE news\r\n".getBytes(US_ASCII));
            Thread.ofPlatform()
                    .daemon()
                    .start(new FutureTask<>(() -> socket.getInputStream().transferTo(OutputStream.nullOutputStream())));
        }
    }

    private Map<Contender, Double> measure(SweepCase each, List<Server> servers) {
        // A batch holds whole lines, as their commands undo each other.
        int lineLength = each.commands().size();
        int lines = mode == Mode.UNPIPELINED
                ? 1
                : Math.clamp(500_000 / Math.max(1, each.valueBytes()), 1, PIPELINE / lineLength);
        Workload workload = new Workload(each.name(), CONNECTIONS, lines * lineLength, each.generator());
        RequestPool pool =
                RequestPool.of(workload, POOL_COMMANDS / workload.pipeline() * workload.pipeline(), POOL_BYTES);
        System.gc();
        Map<Contender, LoadGenerator> loads = new EnumMap<>(Contender.class);
        for (Server server : servers) {
            LoadGenerator load = new LoadGenerator(server, pool, CONNECTIONS);
            try {
                load.warmUp(race.runTime().dividedBy(server.contender() == Contender.MORTISE ? 1 : 4));
                loads.put(server.contender(), load);
            } catch (RaceException e) {
                if (server.contender() == Contender.MORTISE
                        || !String.valueOf(e.getMessage()).contains("unknown command")) {
                    throw e;
                }
            }
        }
        Map<Contender, List<Measurement>> rounds = new EnumMap<>(Contender.class);
        for (int round = 0; round < race.rounds(); round++) {
            loads.forEach((contender, load) -> rounds.computeIfAbsent(contender, absent -> new ArrayList<>())
                    .add(load.runFor(race.runTime())));
        }
        Map<Contender, Double> rates = new EnumMap<>(Contender.class);
        rounds.forEach((contender, measured) ->
                rates.put(contender, Measurement.median(measured.stream().mapToDouble(Measurement::rate))));
        return rates;
    }

    private SweepReport runEmbedded(List<SweepCase> cases) {
        SweepReport report = new SweepReport(mode.suiteName(), List.of(Contender.MORTISE));
        RandomGenerator random = new SplittableRandom(1);
        try (Mortise db = Mortise.builder().start()) {
            fills().forEach(fill -> IntStream.range(0, fill.commands())
                    .forEach(n -> db.call(fill.generator().command(n, random).toArray())));
            for (SweepCase each : cases) {
                CommandGenerator generator = each.generator();
                int lines = Math.clamp(POOL_BYTES / Math.max(each.data().valueBytes(), each.valueBytes()), 1, 10_000);
                List<Object[]> calls = IntStream.range(
                                0, lines * each.commands().size())
                        .mapToObj(n -> generator.command(n, random).stream()
                                .map(Bytes::of)
                                .toArray())
                        .toList();
                callFor(db, calls, each.commands().size(), race.runTime().multipliedBy(EMBEDDED_WARM_UP_RUNS));
                report.add(
                        each,
                        Map.of(
                                Contender.MORTISE,
                                callFor(
                                        db,
                                        calls,
                                        each.commands().size(),
                                        race.runTime().multipliedBy(race.rounds()))));
            }
        }
        return report;
    }

    /** Returns the calls a second. */
    private static double callFor(Mortise db, List<Object[]> calls, int lineLength, Duration duration) {
        long start = System.nanoTime();
        long count = 0;
        while (count % (8L * lineLength) != 0 || System.nanoTime() - start < duration.toNanos()) {
            db.call(calls.get((int) (count++ % calls.size())));
        }
        return count * 1e9 / (System.nanoTime() - start);
    }
}
