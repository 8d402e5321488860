package dev.mortise.tests.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What clients see of a primary and of a replica. */
class RolesTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Node primary = Node.of(sandbox);

    private Node newReplica() {
        return Node.of(sandbox).follow(primary.port()).awaitLink();
    }

    @Test
    void aReplicaServesReadsAndRefusesWrites() {
        Node replica = newReplica();
        assertEquals(1L, primary.run("SET a 1", "WAIT 1 0"));
        assertEquals("1", replica.run("GET a"));
        assertTrue(replica.client().error("SET", "a", 2).startsWith("READONLY"));
        assertTrue(replica.client().error("WAIT", 1, 0).contains("replica instances"));
        assertEquals(
                List.of(
                        "slave",
                        Sandbox.LOOPBACK,
                        (long) primary.port(),
                        "connected",
                        primary.number("master_repl_offset")),
                replica.catchUpWith(primary).run("ROLE"));
        assertTrue(primary.run("ROLE").toString().contains(Sandbox.LOOPBACK + ", " + replica.port()));
        assertTrue(primary.client().text("CLIENT", "LIST", "TYPE", "replica").contains("flags=S"));

        assertEquals(1L, replica.run("CLIENT KILL TYPE master"));
        Await.until("it comes back", () -> primary.number("sync_partial_ok") == 1);
    }

    @Test
    void aReplicaHidesWhatHasExpiredAndLeavesItsDeletionToThePrimary() {
        AtomicLong lead = new AtomicLong();
        Node replica =
                Node.of(sandbox, Mortise.builder().clock(() -> Instant.now().plusSeconds(lead.get())));
        replica.follow(primary.port()).awaitLink();
        primary.run(
                "SET a 1 EX 1000",
                "HSET h stays 1 goes 2",
                "HEXPIRE h 1000 FIELDS 1 goes",
                "HSETEX g EX 1000 FIELDS 1 f 1",
                "WAIT 1 0");
        lead.set(2000);
        assertEquals(0L, replica.run("EXISTS a g"));
        assertEquals(List.of("stays", "1"), replica.run("HGETALL h"));
        assertEquals(3L, replica.run("RANDOMKEY", "DBSIZE"));

        primary.run("PERSIST a", "HPERSIST h FIELDS 1 goes", "PEXPIRE g 1");
        Await.until("the primary's expiry arrives", () -> replica.run("DBSIZE").equals(2L));
        assertEquals("1", replica.run("GET a"));
        assertEquals(2L, replica.run("HLEN h"));
    }

    @Test
    void messagesAndBlockedReadsReachAReplicasClients() {
        Node replica = newReplica();
        RespClient subscriber = sandbox.connect(replica.port());
        subscriber.call("SUBSCRIBE", "news");
        RespClient reader = sandbox.connect(replica.port());
        reader.send("XREAD", "BLOCK", 0, "STREAMS", "s", "0");
        primary.run("PUBLISH news hello", "XADD s 1-1 f v");
        assertEquals(List.of("message", "news", "hello"), subscriber.read());
        assertEquals("[[s, [[1-1, [f, v]]]]]", reader.read().toString());
    }

    @Test
    void afterAPromotionTheOthersGoOnByPartialSync() {
        Node promoted = newReplica();
        Node other = newReplica();
        primary.run("SELECT 2", "SET a 1", "WAIT 2 0");
        RespClient blocked = sandbox.connect(primary.port());
        blocked.send("BLPOP", "nothing", 0);
        Await.until("it blocks", () -> primary.number("blocked_clients") == 1);
        Stream.of(promoted, other).forEach(node -> node.catchUpWith(primary));

        promoted.run("REPLICAOF NO ONE", "SET b 2");
        for (Node node : List.of(other, primary)) {
            assertEquals("2", node.follow(promoted.port()).catchUpWith(promoted).run("SELECT 0", "GET b"));
        }
        assertEquals(0, promoted.number("sync_full"));
        assertTrue(blocked.read().toString().contains("UNBLOCKED"));
    }

    @Test
    void anOldPrimarysOwnWritesAreUndone() {
        Node promoted = newReplica();
        promoted.run("REPLICAOF NO ONE", "SET new 1");
        primary.run("MULTI", "REPLICAOF " + Sandbox.LOOPBACK + " " + promoted.port(), "SET stray 1", "EXEC");
        assertEquals(List.of("new"), primary.catchUpWith(promoted).run("KEYS *"));
    }

    @Test
    void aWriteBetweenTwoChangesOfRoleReachesTheReplicas() {
        Node replica = newReplica();
        primary.run(
                "MULTI",
                "REPLICAOF " + Sandbox.LOOPBACK + " " + Sandbox.freePort(),
                "SET stray 1",
                "REPLICAOF NO ONE",
                "EXEC");
        Await.until("the write arrives", () -> "1".equals(replica.run("GET stray")));
    }

    @Test
    void aChainRunsModulesUnderThePrimarysSettingsAndVersion() {
        Node first = Node.of(sandbox, Mortise.builder().module(new Step(1)).set("step-size", "5"));
        Node middle = Node.of(sandbox, Mortise.builder().module(new Step(1)))
                .follow(first.port())
                .awaitLink();
        first.run("STEP k", "WAIT 1 0");
        middle.run("CONFIG SET step-size 7");
        Node last = Node.of(sandbox, Mortise.builder().module(new Step(1)))
                .follow(middle.port())
                .awaitLink();
        Node newer = Node.of(sandbox, Mortise.builder().module(new Step(2)))
                .follow(middle.port())
                .awaitLink();
        first.run("STEP k");

        Stream.of(middle, last)
                .forEach(node -> assertEquals(10L, node.catchUpWith(first).run("STRLEN k")));
        newer.awaitProblem("version 1 of the module");
        assertEquals(17L, middle.run("REPLICAOF NO ONE", "STEP k", "STRLEN k"));
    }

    private record Step(int version) implements RedisModule {
        @Override
        public void register(Registry registry) {
            Supplier<Integer> size = registry.setting(Setting.integer("step-size", 1, 1, 100));
            registry.write("STEP").key("key").run(call -> {
                Bytes key = call.args().next();
                call.keys()
                        .put(
                                key,
                                StringModule.TYPE,
                                StringValue.of(Bytes.wrap(
                                        new byte
                                                [call.keys()
                                                                .readOrNew(key, StringModule.TYPE)
                                                                .length()
                                                        + size.get()])));
                call.reply().ok();
            });
        }
    }

    @Test
    void aTransactionThatNeedsAnAbsentDatabaseIsNotBegun() {
        Node replica = Node.of(sandbox, Mortise.builder().set("databases", "2"))
                .follow(primary.port())
                .awaitLink();
        primary.run("MULTI", "SET debit 1", "SELECT 5", "SET credit 1", "EXEC");
        replica.awaitProblem("database 5");
        assertEquals(0L, replica.run("DBSIZE"));
    }

    @Test
    void writesNeedEnoughReplicas() {
        primary.run("CONFIG SET min-replicas-to-write 1");
        assertTrue(primary.client().error("SET", "a", 1).startsWith("NOREPLICAS"));
        Node replica = newReplica();
        Await.until("writes are taken", () -> primary.run("SET a 1").equals(Resp.OK));
        replica.run("REPLICAOF NO ONE");
        Await.until("writes are refused", () -> primary.run("SET a 1") instanceof Resp.Failure);
    }

    @Test
    void waitaofCountsReplicasThatHaveSyncedTheirLogs() {
        newReplica();
        Node.of(sandbox, Mortise.builder().directory(sandbox.directory()).set("appendfsync", "always"))
                .follow(primary.port())
                .awaitLink();
        assertEquals(List.of(0L, 1L), primary.run("SET a 1", "WAITAOF 0 1 0"));
        assertEquals(List.of(0L, 1L), primary.run("WAITAOF 0 2 50"));
    }

    @Test
    void syncSendsASizedSnapshotAndThenTheChanges() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), primary.port())) {
            socket.getOutputStream().write(Resp.bytes("SYNC\r\n"));
            InputStream in = socket.getInputStream();
            StringBuilder header = new StringBuilder();
            while (header.indexOf("\r\n") < 0) {
                header.append((char) in.read());
            }
            byte[] snapshot =
                    in.readNBytes(Integer.parseInt(header.toString().strip().substring(1)));
            assertTrue(new String(snapshot, ISO_8859_1).startsWith("REDIS0009"));
            primary.run("SET a 1");
            assertEquals(
                    List.of(List.of("SELECT", "0"), List.of("SET", "a", "1")), List.of(Resp.read(in), Resp.read(in)));
        }
    }

    @Test
    void aKilledReplicaRestartsWithItsRoleAndThePrimarysData() {
        Path config = sandbox.file("replica.conf", "appendfsync always\n");
        Path directory = sandbox.directory();
        int port = Sandbox.freePort();
        Supplier<ChildProcess> launch =
                () -> sandbox.run(Repository.LAUNCHER, config, "--port", port, "--dir", directory);
        ChildProcess first = launch.get();
        assertTrue(first.becomesReady());
        Node replica = new Node(port, sandbox.connect(port));
        replica.run("SET old 1");
        primary.run("SET early 1");
        replica.follow(primary.port()).awaitLink().client().ok("CONFIG", "REWRITE");
        primary.run("SET late 1", "WAITAOF 0 1 0", "CONFIG SET requirepass shut-out");
        first.kill();

        assertTrue(launch.get().becomesReady());
        Node again = new Node(port, sandbox.connect(port));
        again.awaitProblem("password");
        assertEquals(Set.of("early", "late"), Set.copyOf(again.client().list("KEYS", "*")));
    }

    @Test
    void badAddressesAreRefused() {
        assertEquals("ERR Invalid master port", primary.client().error("REPLICAOF", "localhost", 70_000));
        assertTrue(primary.client().error("REPLICAOF", "a\r\nrole:master", 1).contains("host"));
        assertTrue(primary.client().error("REPLCONF", "ip-address", "a,port=1").contains("host"));
        assertEquals("master", primary.client().info("role"));
    }
}
