package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;

/** The method: how a suite is run so that every server meets the same conditions. */
record Race(List<Contender> contenders, String serverCore, int rounds, Duration runTime, Duration settleTime) {
    private static final Duration WARM_UP_RUN = Duration.ofMillis(400);

    Report run(Suite suite, List<Workload> workloads) throws IOException, InterruptedException {
        Report report = new Report(suite.name(), contenders);
        try (ServerGroup group = new ServerGroup(suite.serverOptions(), serverCore)) {
            List<Server> servers = new ArrayList<>();
            for (Contender contender : contenders) {
                servers.add(group.start(contender, suite.optionsOf(contender)));
            }
            for (Fill fill : suite.fills()) {
                announce(suite, "fill with " + fill.name());
                fill(suite, servers, fill, report);
            }
            for (Workload workload : workloads) {
                announce(suite, workload.name());
                report.addSpeed(workload.name(), workload.target(), measure(suite, servers, workload));
            }
        }
        return report;
    }

    /** One server at a time, settling included, so that what it does after its fill cannot slow the next one's. */
    private void fill(Suite suite, List<Server> servers, Fill fill, Report report)
            throws IOException, InterruptedException {
        Function<Contender, RequestPool> pools =
                suite.pools(fill.generator(), generator -> RequestPool.of(fill.with(generator)));
        collectGarbage();
        Map<Contender, Measurement> speeds = new EnumMap<>(Contender.class);
        Map<Contender, Long> residentBytes = new EnumMap<>(Contender.class);
        for (Server server : servers) {
            RequestPool pool = pools.apply(server.contender());
            rehearse(suite, server.contender(), pool, fill.connections());
            speeds.put(server.contender(), new LoadGenerator(server, pool, fill.connections()).runOnce());
            Thread.sleep(settleTime.toMillis());
            residentBytes.put(server.contender(), server.residentBytes());
        }
        report.addSpeed("Fill with " + fill.name(), OptionalDouble.empty(), speeds);
        report.addMemory(fill.name(), fill.items(), residentBytes);
    }

    /**
     * Fills a server that is then thrown away. A fill is timed from its first command, so the first server would
     * otherwise be charged for the load generator's cold start. Every server gets a rehearsal because, in a virtual
     * machine, memory that was just freed is much cheaper to touch than the rest.
     */
    private void rehearse(Suite suite, Contender contender, RequestPool pool, int connections)
            throws IOException, InterruptedException {
        try (ServerGroup group = new ServerGroup(suite.serverOptions(), serverCore)) {
            new LoadGenerator(group.start(contender, suite.optionsOf(contender)), pool, connections).runOnce();
        }
    }

    private Map<Contender, Measurement> measure(Suite suite, List<Server> servers, Workload workload) {
        Function<Contender, RequestPool> pools =
                suite.pools(workload.generator(), generator -> RequestPool.of(workload.with(generator)));
        collectGarbage();
        List<Lane> lanes = new ArrayList<>();
        for (Server server : servers) {
            LoadGenerator load = new LoadGenerator(server, pools.apply(server.contender()), workload.connections());
            load.warmUp(WARM_UP_RUN);
            lanes.add(new Lane(server.contender(), load, new ArrayList<>()));
        }
        for (int round = 0; round < rounds; round++) {
            for (Lane lane : lanes) {
                lane.rounds().add(lane.load().runFor(runTime));
            }
            Collections.rotate(lanes, -1); // No server always goes first.
        }
        Map<Contender, Measurement> speeds = new EnumMap<>(Contender.class);
        lanes.forEach(lane -> speeds.put(lane.contender(), Measurement.summarize(lane.rounds())));
        return speeds;
    }

    /** Frees the previous pool's direct buffers, and keeps the cost of rendering out of a server's waits. */
    private static void collectGarbage() {
        System.gc();
    }

    private static void announce(Suite suite, String step) {
        System.err.println(suite.name() + ": " + step);
    }

    private record Lane(Contender contender, LoadGenerator load, List<Measurement> rounds) {}
}
