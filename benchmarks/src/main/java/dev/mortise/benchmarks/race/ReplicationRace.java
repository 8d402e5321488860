package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A primary on the servers' core, and a replica of its own kind on the load's. */
final class ReplicationRace {
    static final String NAME = "replication";

    private static final Costs.Figure FULL_SYNC = new Costs.Figure("Full sync, s", "2.0x");
    private static final Costs.Figure WRITES =
            new Costs.Figure("Pipelined SET until the replica has it, s a million", "1.5x");
    private static final List<String> OPTIONS = Stream.concat(
                    Suite.NO_PERSISTENCE.stream(),
                    Stream.of("--repl-diskless-sync-delay", "0", "--client-output-buffer-limit", "replica 0 0 0"))
            .toList();
    private static final Duration WARM_UP = Duration.ofSeconds(6);
    private static final Duration RUN_TIME = Duration.ofSeconds(3);

    private final Machine machine;
    private final RequestPool fill;
    private final RequestPool writes;
    private final Costs costs = new Costs(NAME);

    ReplicationRace(Machine machine, Scale scale) {
        this.machine = machine;
        int keys = scale.of(5_000_000);
        fill = RequestPool.of(StringSuites.smallStrings(keys));
        writes = RequestPool.of(new Workload("writes", 50, 64, StringSuites.set("key:", keys, 16)));
    }

    String run(List<Contender> contenders, int rounds) throws IOException, InterruptedException {
        return costs.measure(contenders, rounds, this::measure);
    }

    private void measure(Contender contender) throws IOException, InterruptedException {
        try (ServerGroup primaries = new ServerGroup(OPTIONS, Integer.toString(machine.serverCore()));
                ServerGroup replicas = new ServerGroup(OPTIONS, Integer.toString(machine.loadCore()))) {
            Server primary = primaries.start(contender);
            new LoadGenerator(primary, fill, 50).runOnce();
            Server replica = replicas.start(contender);
            long start = System.nanoTime();
            replica.expect(
                    "REPLICAOF " + Server.LOOPBACK.getHostAddress() + " "
                            + primary.address().getPort(),
                    "+OK");
            awaitReplica(primary, replica);
            costs.recordTime(FULL_SYNC, primary, start);
            replica.expect("DBSIZE", primary.call("DBSIZE"));

            LoadGenerator load = new LoadGenerator(primary, writes, 50);
            load.runFor(WARM_UP);
            awaitReplica(primary, replica);
            start = System.nanoTime();
            double commands = load.runFor(RUN_TIME).rate() * RUN_TIME.toSeconds();
            awaitReplica(primary, replica);
            costs.record(WRITES, primary, (System.nanoTime() - start) / 1e3 / commands);
            primary.expect("INFO stats", "sync_full:1\r\n");
        }
    }

    private static void awaitReplica(Server primary, Server replica) throws IOException, InterruptedException {
        long offset = offsetIn(primary.call("INFO replication"));
        long start = System.nanoTime();
        for (String info = "";
                !info.contains("master_link_status:up") || offsetIn(info) < offset;
                info = replica.call("INFO replication")) {
            if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(2)) {
                throw replica.failure(new RaceException("did not catch up"));
            }
            Thread.sleep(20);
        }
    }

    private static long offsetIn(String info) {
        return Long.parseLong(info.replaceFirst("(?s).*master_repl_offset:(\\d+).*", "$1"));
    }
}
