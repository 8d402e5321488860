package dev.mortise.tests.replication;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever becomes of the link, the replica keeps whole data, says what is wrong, and catches up when it can. */
class BadLinkTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Node primary = Node.of(sandbox);
    private final Node replica = Node.of(sandbox);
    private final Relay relay = sandbox.own(new Relay(primary.port()));

    @Test
    void aHundredCutsResumeByPartialSync() {
        replica.follow(relay.port()).awaitLink();
        Random random = new Random(8);
        for (int cut = 1, n = 0; cut <= 100; cut++) {
            relay.bytesToHarm.set(random.nextInt(1500));
            while (relay.harms.get() < cut) {
                primary.run("SELECT " + random.nextInt(2), "MULTI", "APPEND text x", "RPUSH list " + n++, "EXEC");
                // A transaction is seen whole or not at all.
                List<?> seen = (List<?>) replica.run("MULTI", "STRLEN text", "LLEN list", "EXEC");
                assertEquals(seen.getFirst(), seen.getLast());
            }
            replica.catchUpWith(primary);
        }
        primary.run("SET last 1");
        replica.catchUpWith(primary);
        for (String select : List.of("SELECT 0", "SELECT 1")) {
            Stream.of(primary, replica).forEach(node -> node.run(select));
            Contents.assertSame(Contents.ofDatabase(primary.client()), Contents.ofDatabase(replica.client()));
        }
        assertEquals(1, primary.number("sync_full"));
        assertTrue(primary.number("sync_partial_ok") >= 90);
    }

    @Test
    void aGapLongerThanTheBacklogTakesASnapshot() {
        primary.run("CONFIG SET repl-backlog-size 20000");
        replica.follow(relay.port()).awaitLink().follow(Sandbox.freePort());
        primary.run("SETRANGE big 0 " + "x".repeat(30_000));
        replica.follow(relay.port()).catchUpWith(primary);
        assertEquals(30_000L, replica.run("STRLEN big"));
        assertEquals(2, primary.number("sync_full"));
    }

    @ParameterizedTest
    @EnumSource
    void aHarmedSnapshotLeavesTheOldData(Relay.Harm harm) {
        Random random = new Random(3);
        IntStream.range(0, 2000).forEach(n -> primary.run("SET key:" + n + " " + random.nextLong()));
        relay.harm = harm;
        for (int round = 1; round <= 15; round++) {
            replica.run("REPLICAOF NO ONE", "FLUSHALL", "SET old data");
            relay.bytesToHarm.set(300 + random.nextInt(50_000));
            replica.follow(relay.port());
            // The second attempt succeeds. Until then nothing of the first may show.
            Await.until("the data is replaced", () -> {
                long size = (Long) replica.run("DBSIZE");
                assertTrue(size == 1 || size == 2000, "a part of the snapshot is served");
                return size == 2000;
            });
            assertEquals(round, relay.harms.get());
            assertEquals(2L * round, primary.number("sync_full"));
        }
        Contents.assertSame(Contents.ofDatabase(primary.client()), Contents.ofDatabase(replica.client()));
    }

    @Test
    void aWrongPasswordIsNamedAndTriedAgain() {
        primary.run(
                "ACL SETUSER follower on >secret +psync +replconf +ping", "SET new 1", "CONFIG SET requirepass other");
        replica.run("SET old 1");
        replica.follow(primary.port()).awaitProblem("it needs a password");
        replica.run("CONFIG SET masteruser follower masterauth wrong");
        replica.awaitProblem("WRONGPASS");
        assertEquals("1", replica.run("GET old"));
        replica.run("CONFIG SET masterauth secret");
        assertEquals(List.of("new"), replica.catchUpWith(primary).run("KEYS *"));
    }

    @Test
    void aSilentPrimaryTimesOut() {
        primary.run("SET a 1");
        replica.run("CONFIG SET repl-timeout 1 replica-serve-stale-data no");
        replica.follow(relay.port()).awaitLink();
        relay.stalled = true;
        replica.awaitProblem("silent");
        assertTrue(replica.client().error("GET", "a").startsWith("MASTERDOWN"));
        replica.run("CONFIG SET repl-timeout 60");
        relay.stalled = false;
        assertEquals("1", replica.catchUpWith(primary).run("GET a"));
    }

    @Test
    void aReplicaThatFallsBehindIsDropped() {
        primary.client()
                .ok("CONFIG", "SET", "client-output-buffer-limit", "replica 1mb 0 0", "repl-backlog-size", "100kb");
        replica.follow(relay.port()).awaitLink();
        relay.stalled = true;
        String value = "x".repeat(100_000);
        Await.until(
                "the replica is dropped",
                () -> primary.client().call("SET", "k", value).equals(Resp.OK)
                        && primary.number("connected_slaves") == 0);
        assertEquals(1, primary.number("client_output_buffer_limit_disconnections"));
        primary.run("SET k last");
        relay.stalled = false;
        Await.until("it catches up", () -> "last".equals(replica.run("GET k")));
    }

    @Test
    void aCommandOfAnAbsentModuleStopsTheReplicaUntilThatIsLoaded() {
        Mortise bare = sandbox.embedded(Mortise.builder());
        Node lacking = new Node(bare.port(), sandbox.connect(bare.port()))
                .follow(primary.port())
                .awaitLink();
        primary.run("SET before 1", "MULTI", "SET inside 1", "NTINSERT list 5", "EXEC", "SET after 1");
        lacking.awaitProblem("no such module");
        assertEquals(List.of("before"), lacking.run("KEYS *"));
        assertEquals(0L, primary.run("WAIT 1 100"));

        bare.loadModule(new NewTypeModule());
        assertEquals(4L, lacking.catchUpWith(primary).run("DBSIZE"));
        assertEquals(1, primary.number("sync_full"));
    }

    @Test
    void aCommandThatMortiseLacksIsNamed() {
        Node redis = Node.of(sandbox, Peer.REDIS);
        replica.follow(redis.port()).awaitLink();
        redis.run("SET before 1", "ARSET array 0 x", "SET after 1");
        replica.awaitProblem("ARSET");
        assertEquals(List.of("before"), replica.run("KEYS *"));
    }
}
