package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.Mortise;
import dev.mortise.tests.PeerFilesTest.Format;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Hashes, the deadlines of their fields, and sets move between Mortise and each peer, both ways. */
@ParameterizedClass
@EnumSource(Peer.class)
class HashAndSetFilesTest {
    /** Servers log most of these as other commands than they were sent as. */
    private static final String CHANGES = """
            HEXPIRE hash 100000 NX FIELDS 3 f1 f2 absent
            HPEXPIRE hash 200000000 GT FIELDS 2 f1 f3
            HEXPIREAT hash 1 FIELDS 1 f4
            HINCRBY hash f1 5
            HINCRBYFLOAT hash f2 0.5
            HINCRBYFLOAT hash f3 0.5
            HGETEX hash EX 100000 FIELDS 2 f5 f6
            HGETEX hash PERSIST FIELDS 1 f6
            HGETEX hash PXAT 1 FIELDS 1 f7
            HGETDEL hash FIELDS 2 f8 absent
            HSETEX hash FNX EX 100000 FIELDS 3 x 1 y 2 z 3
            HSETEX hash FXX KEEPTTL FIELDS 2 x 4 f0 5
            HSETEX hash FIELDS 1 y 6
            HSETEX hash EXAT 1 FIELDS 2 f9 7 never 8
            HPERSIST hash FIELDS 1 z
            SPOP set
            SPOP set 3
            SMOVE set integers m1
            SINTERSTORE common set set
            SPOP common 2
            SUNIONSTORE all set integers
            SDIFFSTORE rest all common
            SPOP integers 100000
            """;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Peer peer;
    private final Path directory = sandbox.directory();
    private volatile Instant now = Instant.now();

    HashAndSetFilesTest(Peer peer) {
        this.peer = peer;
    }

    @Test
    void payloadsMoveBothWays() {
        RespClient theirs = startPeer(Format.RDB).client();
        RespClient ours = connect(startMortise(Format.RDB, peer));
        fill(ours);
        Map<String, Object> expected = state(ours);

        ours.restoreCommands().forEach(theirs::ok);
        assertEquals(expected, state(theirs));

        ours.ok("FLUSHALL");
        theirs.restoreCommands().forEach(ours::ok);
        assertEquals(expected, state(ours));
    }

    /** Only the RDB format has dialects, so commands are written under the other peer's. */
    @ParameterizedTest
    @EnumSource
    void peerAndWeLoadOurFiles(Format format) {
        Peer otherPeer = peer == Peer.REDIS ? Peer.VALKEY : Peer.REDIS;
        Peer dialect = format == Format.LOG_WITH_COMMAND_BASE ? otherPeer : peer;
        Map<String, Object> expected;
        try (Mortise mortise = startMortise(format, dialect)) {
            expected = writeFiles(connect(mortise), format);
        }
        try (Mortise mortise = startMortise(format, Peer.REDIS)) {
            assertEquals(expected, state(connect(mortise)));
        }

        assertEquals(expected, state(startPeer(format).client()));
    }

    @ParameterizedTest
    @EnumSource
    void weLoadThePeersFiles(Format format) {
        ServerProcess server = startPeer(format);
        Map<String, Object> expected = writeFiles(server.client(), format);
        assertEquals(0, server.terminate());

        assertEquals(expected, state(connect(startMortise(format, Peer.REDIS))));
    }

    @Test
    void replayExpiresOnlyWhatTheLogSays() {
        now = Instant.parse("2001-01-01T00:00:00Z");
        try (Mortise mortise = startMortise(Format.LOG_WITH_RDB_BASE, peer)) {
            mortise.call("HSETEX", "hash", "EX", 10, "FIELDS", 4, "kept", 1, "renewed", 1, "gone", 1, "extended", 1);
            mortise.call("HINCRBY", "hash", "extended", 1);
            mortise.call("HSETNX", "hash", "extended", 7);
            mortise.call("HPEXPIREAT", "hash", 4_000_000_000_000L, "GT", "FIELDS", 1, "extended");
            mortise.call("HPERSIST", "hash", "FIELDS", 1, "kept");
            now = Instant.parse("2001-01-01T00:00:11Z");
            mortise.call("HINCRBY", "hash", "renewed", 5);
        }
        Map<String, Object> expected =
                Map.of("hash", Map.of("kept", "1 [-1]", "renewed", "5 [-1]", "extended", "2 [4000000000000]"));

        try (Mortise mortise = startMortise(Format.LOG_WITH_RDB_BASE, peer)) {
            assertEquals(expected, state(connect(mortise)));
        }
        assertEquals(expected, state(startPeer(Format.LOG_WITH_RDB_BASE).client()));
    }

    private Mortise startMortise(Format format, Peer dialect) {
        return sandbox.embedded(
                format.builder(directory).set("rdb-dialect", dialect.name()).clock(() -> now));
    }

    private RespClient connect(Mortise mortise) {
        return sandbox.connect(mortise.port());
    }

    private ServerProcess startPeer(Format format) {
        return format.startPeer(sandbox, peer, directory);
    }

    private static Map<String, Object> writeFiles(RespClient client, Format format) {
        fill(client);
        if (format != Format.RDB) {
            client.rewriteLog();
        }
        for (String size : List.of("12", "600")) {
            CHANGES.replaceAll("\\b(hash|set|integers|common|all|rest)\\b", "$1" + size)
                    .lines()
                    .forEach(
                            line -> assertFalse(client.call((Object[]) line.split(" ")) instanceof Resp.Failure, line));
        }
        if (format == Format.RDB) {
            client.ok("SAVE");
        }
        return state(client);
    }

    /** Every encoding of each server. */
    private static void fill(RespClient client) {
        for (int size : new int[] {12, 100, 600}) {
            for (int i = 0; i < size; i++) {
                client.integer("HSET", "hash" + size, "f" + i, i);
                client.integer("HSETEX", "timed" + size, "PXAT", 4_000_000_000_000L + i * 1001L, "FIELDS", 1, i, "v");
                client.integer("SADD", "set" + size, "m" + i);
                client.integer("SADD", "integers" + size, (i - 5L) << (size == 12 ? 0 : size == 100 ? 20 : 40));
            }
            client.integer("HSET", "timed" + size, "", "\0\u00ff\r\n");
        }
        client.integer("HSET", "long", "f".repeat(200), "v".repeat(70_000));
    }

    private static Map<String, Object> state(RespClient client) {
        Map<String, Object> state = new TreeMap<>();
        for (Object key : client.list("KEYS", "*")) {
            boolean isSet = client.call("TYPE", key).equals(new Resp.Status("set"));
            state.put((String) key, isSet ? Set.copyOf(client.list("SMEMBERS", key)) : fields(client, key));
        }
        return state;
    }

    private static Map<Object, String> fields(RespClient client, Object key) {
        List<?> pairs = client.list("HGETALL", key);
        for (int i = 0; i < pairs.size(); i += 2) {
            client.send("HPEXPIRETIME", key, "FIELDS", 1, pairs.get(i));
        }
        Map<Object, String> fields = new HashMap<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            fields.put(pairs.get(i), pairs.get(i + 1) + " " + client.read());
        }
        return fields;
    }
}
