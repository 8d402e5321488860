package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Strings and sorted sets move between Mortise and each peer, both ways, in every kind of file. */
@ParameterizedClass
@EnumSource(Peer.class)
class PeerFilesTest {
    private static final List<Integer> DATABASES = List.of(0, 1, 15);
    private static final int SORTED_SET_DATABASE = 2;
    private static final long DEADLINE =
            Instant.parse("2200-01-01T00:00:00.123Z").toEpochMilli();

    enum Format {
        RDB("no", "yes", "dump.rdb"),
        LOG_WITH_RDB_BASE("yes", "yes", ".base.rdb"),
        LOG_WITH_COMMAND_BASE("yes", "no", ".base.aof");

        final String log;
        final String preamble;
        final String fileEnding;

        Format(String log, String preamble, String fileEnding) {
            this.log = log;
            this.preamble = preamble;
            this.fileEnding = fileEnding;
        }

        Mortise.Builder builder(Path directory) {
            return Mortise.builder()
                    .directory(directory)
                    .set("save", "")
                    .set("appendonly", log)
                    .set("aof-use-rdb-preamble", preamble);
        }

        ServerProcess startPeer(Sandbox sandbox, Peer peer, Path directory) {
            return sandbox.peer(peer, directory, "--save", "", "--appendonly", log, "--aof-use-rdb-preamble", preamble);
        }
    }

    record Key(int database, String name) {}

    record Stored(String value, long deadline) {}

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Peer peer;
    private final Path directory = sandbox.directory();
    private final Map<Key, Stored> expected = new HashMap<>();
    private final SortedSetSamples sortedSets = new SortedSetSamples();

    PeerFilesTest(Peer peer) {
        this.peer = peer;
    }

    @ParameterizedTest
    @EnumSource
    void peerLoadsOurFiles(Format format) {
        try (Mortise mortise = startMortise(format)) {
            writeFiles(sandbox.connect(mortise.port()), format);
        }
        assertHoldsTheData(startPeer(format).client());
    }

    @ParameterizedTest
    @EnumSource
    void weLoadThePeersFiles(Format format) {
        ServerProcess server = startPeer(format);
        writeFiles(server.client(), format);
        assertEquals(0, server.terminate());

        assertHoldsTheData(sandbox.connect(startMortise(format).port()));
    }

    @Test
    void weLoadOurLogAfterThePeerAppendedATransactionToIt() {
        Format format = Format.LOG_WITH_RDB_BASE;
        try (Mortise mortise = startMortise(format)) {
            mortise.call("SET", "counter", 40);
        }
        ServerProcess server = startPeer(format);
        server.client().ok("MULTI");
        server.client().call("INCR", "counter");
        server.client().call("INCR", "counter");
        assertEquals(List.of(41L, 42L), server.client().call("EXEC"));
        assertEquals(0, server.terminate());

        assertEquals("42", startMortise(format).callText("GET", "counter"));
    }

    @Test
    void dumpPayloadsMoveBothWays() {
        RespClient theirs = startPeer(Format.RDB).client();
        RespClient ours = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        for (String value : values()) {
            ours.ok("SET", "ours", value);
            theirs.ok("SET", "theirs", value);
            theirs.ok("RESTORE", "ours", 0, ours.text("DUMP", "ours"), "REPLACE");
            ours.ok("RESTORE", "theirs", 0, theirs.text("DUMP", "theirs"), "REPLACE");

            assertEquals(value, theirs.call("GET", "ours"));
            assertEquals(value, ours.call("GET", "theirs"));
        }
    }

    @Test
    void sortedSetPayloadsMoveBothWays() {
        RespClient theirs = startPeer(Format.RDB).client();
        RespClient ours = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        sortedSets.add(ours, "");

        ours.restoreCommands().forEach(theirs::ok);
        sortedSets.assertHeldBy(theirs);
        ours.ok("FLUSHALL");
        theirs.restoreCommands().forEach(ours::ok);
        sortedSets.assertHeldBy(ours);
    }

    private Mortise startMortise(Format format) {
        return sandbox.embedded(format.builder(directory));
    }

    private ServerProcess startPeer(Format format) {
        return format.startPeer(sandbox, peer, directory);
    }

    /** A log gets keys in its base, and more keys and changes in its incremental file. */
    private void writeFiles(RespClient client, Format format) {
        addKeys(client, "early");
        if (format != Format.RDB) {
            client.rewriteLog();
        }
        addKeys(client, "late\r\n\0\u00ff");
        changeKeys(client);
        if (format == Format.RDB) {
            client.ok("SAVE");
        }
        assertTrue(Directories.onlyFile(directory, format.fileEnding).toFile().length() > 10_000);
        assertEquals(format == Format.RDB, Files.exists(directory.resolve("dump.rdb")));
    }

    private void addKeys(RespClient client, String prefix) {
        client.ok("SELECT", SORTED_SET_DATABASE);
        sortedSets.add(client, prefix);
        List<String> values = values();
        for (int database : DATABASES) {
            client.ok("SELECT", database);
            for (int i = 0; i < values.size(); i++) {
                String name = prefix + i;
                boolean expires = (i + database) % 2 == 0;
                client.ok("SET", name, values.get(i));
                if (expires) {
                    assertEquals(1, client.integer("PEXPIREAT", name, DEADLINE + i));
                }
                expected.put(new Key(database, name), new Stored(values.get(i), expires ? DEADLINE + i : -1));
            }
        }
    }

    /** Servers log several of these as other commands than they were sent as. */
    private void changeKeys(RespClient client) {
        client.ok("SELECT", 1);
        assertEquals(1, client.integer("DEL", "early0"));
        expected.remove(new Key(1, "early0"));
        client.ok("SET", "relative", "a", "EX", 100_000);
        assertEquals(2, client.integer("APPEND", "relative", "b"));
        expected.put(new Key(1, "relative"), new Stored("ab", client.integer("PEXPIRETIME", "relative")));
        assertEquals(7, client.integer("INCRBY", "12345", 7));
        assertEquals("7.5", client.text("INCRBYFLOAT", "12345", "0.5"));
        assertEquals("7.5", client.text("GETEX", "12345", "PXAT", DEADLINE));
        expected.put(new Key(1, "12345"), new Stored("7.5", DEADLINE));
    }

    /** Both sides of each boundary between RDB's encodings of integers and of lengths. */
    private static List<String> values() {
        List<String> values = new ArrayList<>(List.of("", "0", "007", "-0", "+1", "1.5", "abc".repeat(100_000)));
        for (int bits : new int[] {7, 15, 31, 63}) {
            BigInteger limit = BigInteger.ONE.shiftLeft(bits);
            Stream.of(limit.subtract(BigInteger.ONE), limit, limit.negate(), limit.not())
                    .forEach(number -> values.add(number.toString()));
        }
        Random random = new Random(3);
        for (int length : new int[] {20, 21, 63, 64, 16_383, 16_384, 70_000}) {
            byte[] noise = new byte[length];
            random.nextBytes(noise);
            String binary = new String(noise, ISO_8859_1);
            values.addAll(List.of(
                    binary, "\0".repeat(length), binary.substring(0, length / 4).repeat(4)));
        }
        return values;
    }

    private void assertHoldsTheData(RespClient client) {
        long keys = 0;
        for (int database = 0; database < 16; database++) {
            client.ok("SELECT", database);
            keys += client.integer("DBSIZE");
        }
        assertEquals(expected.size() + sortedSets.keys().size(), keys);
        client.ok("SELECT", SORTED_SET_DATABASE);
        sortedSets.assertHeldBy(client);
        expected.forEach((key, stored) -> {
            client.ok("SELECT", key.database());
            assertEquals(stored.value(), client.call("GET", key.name()), key::toString);
            assertEquals(stored.deadline(), client.integer("PEXPIRETIME", key.name()), key::toString);
        });
    }
}
