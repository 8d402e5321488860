package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings take effect, from a config file and from options. */
class ConfigurationTest {
    private static final String OTHER_LOOPBACK = "127.0.0.2";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();
    private final int port = Sandbox.freePort();

    @Test
    void configFileSetsUpTheServer() {
        RespClient client = start("""
                # Names may be in any case.
                DBFILENAME "my data.rdb"
                save 1 1
                appendfsync always
                aof-use-rdb-preamble no
                databases 3
                loadmodule "%s"
                """.formatted(Repository.EXAMPLES_JAR));

        assertEquals(1, client.integer("NTINSERT", "list", 1));
        assertDatabaseCount(3, client);
        assertEquals(List.of("appendfsync", "always"), client.list("CONFIG", "GET", "appendfsync"));
        assertTrue(Files.exists(directory.resolve("appendonlydir/appendonly.aof.1.base.aof")));
        Await.until("the save point writes the dump", () -> Files.exists(directory.resolve("my data.rdb")));
        assertFalse(Files.exists(directory.resolve("dump.rdb")));
    }

    @Test
    void optionsWinOverTheConfigFile() {
        String config = "databases 3\nappendonly yes\ndbfilename file.rdb\nsave 1 1\n";
        RespClient client =
                start(config, "--databases", 5, "--appendonly", "no", "--dbfilename=option.rdb", "--save", "");
        client.ok("SAVE");

        assertDatabaseCount(5, client);
        assertEquals(List.of("save", ""), client.list("CONFIG", "GET", "save"));
        assertEquals(
                Set.of("option.rdb", "mortise.lock"),
                Directories.contents(directory).keySet());
    }

    @Test
    void anAliasIsTheSameSettingAndTheLastSpellingWins() {
        RespClient client = start(
                "zset-max-ziplist-value 5\nzset-max-listpack-value 6\nzset-max-listpack-entries 9",
                "--zset-max-ziplist-entries",
                1);

        assertEquals(
                List.of("zset-max-listpack-value", "6", "zset-max-ziplist-value", "6"),
                client.list("CONFIG", "GET", "zset-max-*-value"));
        client.integer("ZADD", "z", 1, "a", 2, "b");
        assertEquals("skiplist", client.text("OBJECT", "ENCODING", "z"));
    }

    @Test
    void aSettingWithoutEffectIsNotedEachTimeItIsSet() {
        ServerProcess server = sandbox.mortise(directory, "--list-compress-depth", 1);
        server.client().error("CONFIG", "SET", "list-compress-depth", 2, "appendfsync", "sometimes");
        server.client().ok("CONFIG", "SET", "list-compress-depth", 3);

        assertEquals(List.of("list-compress-depth", "3"), server.client().list("CONFIG", "GET", "list-compress-depth"));
        server.terminate();
        List<String> notices = server.output()
                .lines()
                .filter(line -> line.contains(" no effect"))
                .toList();
        assertEquals(2, notices.size(), server::output);
        notices.forEach(notice -> assertTrue(notice.contains("list-compress-depth"), notice));
    }

    @Test
    void everySettingIsInTheManual() throws IOException {
        String manual = Files.readString(Repository.ROOT.resolve("docs/configuration.md"))
                + Files.readString(Repository.ROOT.resolve("docs/operations.md"))
                + Files.readString(Repository.ROOT.resolve("docs/replication.md"))
                + Files.readString(Repository.ROOT.resolve("docs/scripting.md"))
                + Files.readString(Repository.ROOT.resolve("docs/security.md"));
        Map<?, ?> settings = (Map<?, ?>) sandbox.embedded(Mortise.builder()).callText("CONFIG", "GET", "*");

        assertEquals(
                List.of(),
                settings.keySet().stream()
                        .filter(name -> !manual.contains("`" + name + "`"))
                        .toList());
    }

    @Test
    void withoutSavePointsOrALogAStopKeepsNothing() {
        ServerProcess server = sandbox.mortise(directory, "--save", "", "--appendonly", "no");
        server.client().ok("SET", "k", "v");

        assertEquals(0, server.terminate());
        assertEquals(Map.of(), Directories.contents(directory));
    }

    @ParameterizedTest
    @CsvSource({"100, 1", "1000000, 0", "0, 0"})
    void logIsRewrittenOnceItHasGrownByThePercentage(int percentage, String rewrites) {
        RespClient client =
                start("auto-aof-rewrite-min-size 1kb\nsave 1 1", "--auto-aof-rewrite-percentage", percentage);
        client.ok("SET", "k", "x".repeat(10_000));
        client.ok("SET", "after", "the growth");

        // A rewrite that is due goes before a save that is due, so a save shows that the server has decided.
        Await.until(
                "both writes are saved",
                () -> client.info("rdb_changes_since_last_save").equals("0"));
        assertEquals(rewrites, client.info("aof_rewrites"));
    }

    @Test
    void defaultsAreThoseOfRedisButWithTheLogOn() {
        RespClient client = start("");

        assertDatabaseCount(16, client);
        Map.of(
                        "save", "3600 1 300 100 60 10000",
                        "dbfilename", "dump.rdb",
                        "appendonly", "yes",
                        "appendfsync", "everysec",
                        "aof-use-rdb-preamble", "yes",
                        "auto-aof-rewrite-percentage", "100")
                .forEach((name, value) -> assertEquals(List.of(name, value), client.list("CONFIG", "GET", name)));
    }

    @Test
    void listensOnNoOtherAddressByDefault() throws IOException {
        occupy(OTHER_LOOPBACK);

        assertEquals(Resp.PONG, start("").call("PING"));
    }

    @Test
    void listensOnlyWhereBindSays() throws IOException {
        occupy(OTHER_LOOPBACK).close();
        occupy(Sandbox.LOOPBACK);

        launch("bind " + OTHER_LOOPBACK);

        assertEquals(
                Resp.PONG, sandbox.own(new RespClient(OTHER_LOOPBACK, port)).call("PING"));
    }

    /** Takes the port on one address, so that a server which listened there or everywhere could not start. */
    private ServerSocket occupy(String address) throws IOException {
        try {
            return sandbox.own(new ServerSocket(port, 1, InetAddress.getByName(address)));
        } catch (BindException e) {
            return abort("this machine cannot listen on " + address + ": " + e.getMessage());
        }
    }

    private RespClient start(String config, Object... options) {
        launch(config, options);
        return sandbox.connect(port);
    }

    private void launch(String config, Object... options) {
        Path file = sandbox.file("mortise.conf", "port " + port + "\ndir \"" + directory + "\"\n" + config);
        ChildProcess server = sandbox.run(Stream.concat(Stream.of(Repository.LAUNCHER, file), Stream.of(options))
                .toArray());
        assertTrue(server.becomesReady(), server::output);
    }

    private static void assertDatabaseCount(int count, RespClient client) {
        client.ok("SELECT", count - 1);
        assertEquals("ERR DB index is out of range", client.error("SELECT", count));
    }
}
