package dev.mortise.tests.replication;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.BloomModule;
import dev.mortise.examples.DelayQueueModule;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.differential.RandomWrites;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Under random writes of every type, a replica's contents become its primary's, whichever of the two is Mortise. */
class PairingsTest {
    private static final int HALF = RandomWrites.SCRIPT_COUNT / 4;

    /** What a peer lacks, and Mortise cannot send in another form. */
    private static final Map<Peer, Set<String>> NOT_FOR = Map.of(
            Peer.REDIS, Set.of(),
            Peer.VALKEY,
                    Set.of(
                            "XDELEX",
                            "XACKDEL",
                            "XNACK",
                            "XCFGSET",
                            "XIDMPRECORD",
                            "IDMP",
                            "IDMPAUTO",
                            "KEEPREF",
                            "DELREF",
                            "ACKED",
                            "DIFF",
                            "DIFF1",
                            "ANDOR",
                            "ONE"));

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @EnumSource
    void mortiseFollowsAPeer(Peer peer) {
        Node primary = Node.of(sandbox, peer);
        // A peer's own replica does not quite have the peer's state.
        Node reference = Node.of(sandbox, peer);
        Node replica = Node.of(sandbox);
        writeAroundTheSync(primary, Set.of("ENTRIESREAD"), reference, replica);
        assertSameContents(reference, replica);
        assertEquals(2, primary.number("sync_full"));
    }

    @ParameterizedTest
    @EnumSource
    void aPeerFollowsMortise(Peer peer) {
        Node primary = Node.of(sandbox);
        Node replica = Node.of(sandbox, peer);
        writeAroundTheSync(primary, NOT_FOR.get(peer), replica);
        assertSameContents(primary, replica);
        assertEquals(1, primary.number("sync_full"));
        assertEquals(
                0,
                replica.number("unexpected_error_replies"),
                () -> replica.client().text("INFO", "errorstats"));
    }

    @Test
    void mortiseFollowsMortiseAlongAChainWithUsersTypes() {
        Path directory = sandbox.directory();
        Node primary = Node.of(sandbox, withModules());
        Mortise middleServer = sandbox.embedded(withModules().directory(directory));
        Node middle = new Node(middleServer.port(), sandbox.connect(middleServer.port()));
        Node last = Node.of(sandbox, withModules());
        writeUsersTypes(primary, 1);
        middle.follow(primary.port()).awaitLink();
        primary.run("SELECT 3", "SET before the-last-joins");
        last.follow(middle.catchUpWith(primary).port()).awaitLink();
        primary.run("SET in database-3", "SELECT 0");
        writeUsersTypes(primary, 2);
        RandomWrites.run(sandbox.connect(primary.port()), 0, 2 * HALF, Set.of());
        last.catchUpWith(primary);
        middleServer.close();
        Node restarted = Node.of(sandbox, withModules().directory(directory));

        for (Node copy : List.of(last, restarted)) {
            Contents.assertSame(RandomWrites.kept(primary.client()), RandomWrites.kept(copy.client()));
            assertEquals(usersTypes(primary), usersTypes(copy));
            assertEquals("database-3", copy.run("SELECT 3", "GET in"));
        }
        assertEquals(1, primary.number("sync_full"));
    }

    private static Mortise.Builder withModules() {
        return Mortise.builder()
                .module(new NewTypeModule())
                .module(new BloomModule())
                .module(new DelayQueueModule());
    }

    private static void writeUsersTypes(Node node, int seed) {
        Random random = new Random(seed);
        node.run("SELECT 7");
        for (int i = 0; i < 300; i++) {
            for (String command :
                    List.of("NTINSERT list:%d %d", "BLOOM.ADD filter:%d %d", "DELAY.PUSH queue:%d %d 10000000")) {
                assertFalse(
                        node.run(command.formatted(random.nextInt(20), random.nextInt())) instanceof Resp.Failure,
                        command);
            }
        }
        node.run("SELECT 0");
    }

    private static Map<Object, Object> usersTypes(Node node) {
        node.run("SELECT 7");
        return node.client().list("KEYS", "*").stream()
                .collect(Collectors.toMap(key -> key, key -> node.client().call("DUMP", key)));
    }

    private static void writeAroundTheSync(Node primary, Set<String> avoided, Node... replicas) {
        RandomWrites.run(primary.client(), 0, HALF, avoided);
        Stream.of(replicas).forEach(replica -> replica.follow(primary.port()).awaitLink());
        RandomWrites.run(primary.client(), HALF, 3 * HALF, avoided);
        Stream.of(replicas).forEach(replica -> replica.catchUpWith(primary));
    }

    private static void assertSameContents(Node expected, Node actual) {
        Map<String, Object> wanted = RandomWrites.kept(expected.client());
        Map<String, Object> found = RandomWrites.kept(actual.client());
        assertTrue(wanted.size() > HALF);
        // The last digit of a stored distance depends on the maths library that repeats the search.
        Stream.of(wanted, found).forEach(keys -> keys.keySet().removeIf(key -> key.endsWith("distances")));
        Contents.assertSame(wanted, found);
    }

    @ParameterizedTest
    @EnumSource
    void aPeersToolFetchesASnapshot(Peer peer) {
        Node primary = Node.of(sandbox);
        primary.run("SET a 1", "RPUSH b 1 2");
        Path directory = sandbox.directory();
        ChildProcess tool =
                sandbox.run(peer.program("cli"), "-p", primary.port(), "--rdb", directory.resolve("dump.rdb"));
        assertEquals(0, tool.awaitExit(), tool::output);
        Contents.assertSame(
                Contents.ofDatabase(primary.client()),
                Contents.ofDatabase(sandbox.peer(peer, directory).client()));
    }

    @ParameterizedTest
    @EnumSource
    void aMoveInAndBackNeedsOneSnapshot(Peer peer) {
        Node old = Node.of(sandbox, peer);
        old.run("SET a 1");
        Node mortise = Node.of(sandbox).follow(old.port()).catchUpWith(old);
        mortise.run("REPLICAOF NO ONE", "SET b 2");
        old.follow(mortise.port()).catchUpWith(mortise);
        assertEquals(List.of("1", "2"), old.run("MGET a b"));
        assertEquals(0, mortise.number("sync_full"));
    }
}
