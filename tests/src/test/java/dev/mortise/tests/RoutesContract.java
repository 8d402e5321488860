package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A type's data comes back in a new process by each route, when that route alone can have carried it. */
abstract class RoutesContract {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    /** Writes to the first database. */
    abstract void fill(RespClient client);

    abstract void assertHoldsTheData(RespClient client);

    /** What a server needs in order to know the type. */
    List<Object> options() {
        return List.of();
    }

    /** The same, as a new user would give it. */
    List<Object> optionsOfAFirstRun() {
        return options();
    }

    @Test
    void comesBackFromTheLogAfterAKillUnderDefaultSettings() throws IOException {
        ServerProcess server = filled(start(sandbox.directory(), optionsOfAFirstRun()));
        server.kill();

        assertFalse(Files.exists(server.directory().resolve("dump.rdb")));
        assertTrue(Files.size(Directories.onlyFile(server.directory(), ".base.rdb")) < 1000, "the base holds no data");
        server.restart();
        assertHoldsTheData(server.client());
    }

    @Test
    void comesBackFromSave() {
        assertDumpCarriesTheData(client -> client.ok("SAVE"));
    }

    @Test
    void comesBackFromBgsave() {
        assertDumpCarriesTheData(RespClient::saveInBackground);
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
        assertHoldsTheData(server.client());
    }

    @Test
    void comesBackFromDumpAndRestore() {
        ServerProcess server = filled(start("no", "yes"));
        List<Object[]> restores = server.client().restoreCommands();
        server.restart();

        assertEquals(0, server.client().integer("DBSIZE"));
        restores.forEach(server.client()::ok);
        assertHoldsTheData(server.client());
    }

    private void assertDumpCarriesTheData(Consumer<RespClient> save) {
        ServerProcess server = filled(start("no", "yes"));
        assertFalse(Files.exists(server.directory().resolve("dump.rdb")));
        save.accept(server.client());
        server.kill();

        assertFalse(Files.exists(server.directory().resolve("appendonlydir")));
        assertHoldsTheData(start(server.directory(), options()).client());
    }

    private ServerProcess start(String log, String preamble) {
        List<Object> options = new ArrayList<>(options());
        Collections.addAll(options, "--save=", "--appendonly=" + log, "--aof-use-rdb-preamble=" + preamble);
        return start(sandbox.directory(), options);
    }

    private ServerProcess start(Path directory, List<Object> options) {
        return sandbox.mortise(directory, options.toArray());
    }

    private ServerProcess filled(ServerProcess server) {
        fill(server.client());
        return server;
    }
}
