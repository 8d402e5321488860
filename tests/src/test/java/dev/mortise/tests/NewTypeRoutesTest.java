package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A long list comes back in a new process by each route, when that route alone can have carried it. */
class NewTypeRoutesTest {
    private static final int LENGTH = 1_000_000;
    private static final int VALUES_PER_INSERT = 10_000;
    private static final long DEADLINE =
            Instant.parse("2200-01-01T00:00:00.123Z").toEpochMilli();

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final List<Long> inserted = new Random(1).longs(LENGTH).boxed().toList();

    @Test
    void comesBackFromTheLogAfterAKillUnderDefaultSettings() throws IOException {
        ServerProcess server = filled(sandbox.mortise(sandbox.directory(), "--loadmodule", Repository.NEW_TYPE_SOURCE));
        server.kill();

        assertFalse(Files.exists(server.directory().resolve("dump.rdb")));
        assertTrue(Files.size(Directories.onlyFile(server.directory(), ".base.rdb")) < 1000, "the base holds no list");
        server.restart();
        assertHoldsTheList(server);
    }

    @Test
    void comesBackFromSave() {
        assertDumpCarriesTheList(client -> client.ok("SAVE"));
    }

    @Test
    void comesBackFromBgsave() {
        assertDumpCarriesTheList(RespClient::saveInBackground);
    }

    @ParameterizedTest
    @CsvSource({"yes, .base.rdb, REDIS", "no, .base.aof, #"})
    void comesBackFromTheBaseOfARewrite(String preamble, String ending, String firstBytes) throws IOException {
        ServerProcess server = filled(start("yes", preamble));
        server.client().rewriteLog();
        server.kill();

        Path directory = server.directory();
        assertFalse(Files.exists(directory.resolve("dump.rdb")));
        assertEquals(0, Files.size(Directories.onlyFile(directory, ".incr.aof")));
        assertTrue(Files.readString(Directories.onlyFile(directory, ending), ISO_8859_1)
                .startsWith(firstBytes));
        server.restart();
        assertHoldsTheList(server);
    }

    @Test
    void comesBackFromDumpAndRestore() {
        ServerProcess server = filled(start("no", "yes"));
        String payload = server.client().text("DUMP", "list");
        server.restart();

        assertEquals(0, server.client().integer("DBSIZE"));
        server.client().ok("RESTORE", "list", DEADLINE, payload, "ABSTTL");
        assertHoldsTheList(server);
    }

    private void assertDumpCarriesTheList(Consumer<RespClient> save) {
        ServerProcess server = filled(start("no", "yes"));
        assertFalse(Files.exists(server.directory().resolve("dump.rdb")));
        save.accept(server.client());
        server.kill();

        assertFalse(Files.exists(server.directory().resolve("appendonlydir")));
        assertHoldsTheList(sandbox.mortise(server.directory(), "--loadmodule", Repository.EXAMPLES_JAR));
    }

    private ServerProcess start(String log, String preamble) {
        return sandbox.mortise(
                sandbox.directory(),
                "--loadmodule",
                Repository.EXAMPLES_JAR,
                "--save=",
                "--appendonly=" + log,
                "--aof-use-rdb-preamble=" + preamble);
    }

    private ServerProcess filled(ServerProcess server) {
        for (int from = 0; from < LENGTH; from += VALUES_PER_INSERT) {
            List<Object> words = new ArrayList<>(List.of("NTINSERT", "list"));
            words.addAll(inserted.subList(from, from + VALUES_PER_INSERT));
            assertEquals(from + VALUES_PER_INSERT, server.client().integer(words.toArray()));
        }
        assertEquals(1, server.client().integer("PEXPIREAT", "list", DEADLINE));
        return server;
    }

    private void assertHoldsTheList(ServerProcess server) {
        RespClient client = server.client();
        List<Long> fromHead = new ArrayList<>(inserted);
        Collections.reverse(fromHead);

        assertEquals(1, client.integer("DBSIZE"));
        assertEquals(new Resp.Status("newtype-1"), client.call("TYPE", "list"));
        assertEquals(DEADLINE, client.integer("PEXPIRETIME", "list"));
        assertEquals(LENGTH, client.integer("NTLEN", "list"));
        assertIterableEquals(fromHead, client.list("NTRANGE", "list", 0, -1));
    }
}
