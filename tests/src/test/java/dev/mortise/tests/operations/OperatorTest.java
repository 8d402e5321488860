package dev.mortise.tests.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server's own process, as an operator meets it. */
class OperatorTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();
    private final int port = Sandbox.freePort();

    private ChildProcess launch(Path config) {
        return sandbox.run(Repository.LAUNCHER, config, "--port", port, "--dir", directory);
    }

    private ChildProcess start(Path config) {
        ChildProcess server = launch(config);
        assertTrue(server.becomesReady(), server::output);
        return server;
    }

    @Test
    void stockConfigOfRedisStartsWithOneNotice() throws IOException {
        Path stock = Peer.REDIS.program("server").getParent().resolveSibling("etc/redis.conf");
        ChildProcess server =
                start(sandbox.file("redis.conf", Files.readString(stock) + "\npidfile " + directory.resolve("pid")));
        List<String> notices =
                server.output().lines().filter(line -> line.contains("WARN")).toList();
        assertEquals(1, notices.size(), server::output);
        Served.assertHas(notices, "do not apply", "jemalloc-bg-thread", "list-compress-depth");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rename-command FLUSHALL "" | ACL rule
            replicaof localhost        | a host and a port
            appenddirname other        | would be ignored
            maxmemory lots             | memory value
            user u on hunter2          | rule 2: Syntax error
            include absent.conf        | absent.conf does not exist
            requirepass hunter2 # prod | takes one value
            """)
    void badLineIsNamedWithItsFileAndNoPassword(String line, String cause) {
        Path included = sandbox.file("included.conf", "\r\n" + line + "\r\n");
        ChildProcess server = launch(sandbox.file("main.conf", "include " + included));
        assertEquals(1, server.awaitExit());
        Served.assertHas(server.output(), line.split(" ", 2)[0], "line 2 of " + included, cause);
        assertFalse(server.output().contains("hunter2"));
    }

    @Test
    void rewrittenConfigStartsTheSameServer() throws IOException {
        Path included = sandbox.file("10-base.conf", "timeout 7\nsave 100 1\n");
        Path config = sandbox.file(
                "main.conf",
                "# Kept.\nMAXMEMORY 1GB\nhz 10\nrequirepass old\ninclude " + included.resolveSibling("*.conf") + "\n");
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-r-----"));
        ChildProcess first = start(config);
        RespClient client = sandbox.connect(port);
        client.ok("AUTH", "old");
        String password = "a \"b\"\nport 1";
        client.ok(
                "CONFIG",
                "SET",
                "timeout",
                9,
                "save",
                "",
                "requirepass",
                password,
                "client-output-buffer-limit",
                "normal 1mb 0 0");
        client.ok("ACL", "SETUSER", "app", "on", ">pw", "~\"q*", "+@read", "(~x +set)");
        client.ok("CONFIG", "REWRITE");
        String once = Files.readString(config);
        client.ok("CONFIG", "REWRITE");
        assertEquals(
                once.lines().sorted().toList(),
                Files.readString(config).lines().sorted().toList());
        assertTrue(once.startsWith("# Kept.\nMAXMEMORY 1GB\nhz 10\n"), once);
        assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(config)));
        List<Object> before = List.of(client.call("CONFIG", "GET", "*"), client.call("ACL", "LIST"));
        assertEquals(0, first.terminate());

        start(config);
        RespClient again = sandbox.connect(port);
        again.ok("AUTH", password);
        assertEquals(before, List.of(again.call("CONFIG", "GET", "*"), again.call("ACL", "LIST")));
    }

    @Test
    void aclFileIsLoadedWholeOrNotAtAll() throws IOException {
        Path users = sandbox.file("users.acl", "user app on >pw ~* +get\n");
        RespClient client = sandbox.connect(sandbox.embedded(Mortise.builder().set("aclfile", users.toString()))
                .port());
        client.ok("ACL", "SETUSER", "other", "on");
        client.ok("ACL", "SAVE");
        client.ok("ACL", "SETUSER", "unsaved");
        client.ok("ACL", "LOAD");
        Object loaded = client.call("ACL", "LIST");
        assertEquals(List.of("app", "default", "other"), client.list("ACL", "USERS"));
        Files.writeString(users, "user new on\nuser bad +nothing\n");
        Served.assertHas(client.error("ACL", "LOAD"), "line 2 of " + users);
        assertEquals(loaded, client.call("ACL", "LIST"));
    }

    @Test
    void logFilePidFileMetricsAndTheStackOfALongHandler() throws Exception {
        Path log = sandbox.file("server.log", "earlier\n");
        Path pid = directory.resolve("pid");
        int metrics = Sandbox.freePort();
        Path module = sandbox.file("Napper.java", """
                public class Napper implements dev.mortise.api.RedisModule {
                    public void register(dev.mortise.api.Registry registry) {
                        registry.read("NAP").run(call -> {
                            java.util.concurrent.locks.LockSupport.parkNanos(1_000_000_000);
                            call.reply().ok();
                        });
                    }
                }""");
        ChildProcess server = launch(sandbox.file(
                "main.conf",
                String.join(
                        "\n",
                        "logfile " + log,
                        "pidfile " + pid,
                        "metrics-port " + metrics,
                        "busy-reply-threshold 100",
                        "loadmodule " + module)));
        Await.until(
                "it is ready",
                () -> Directories.contents(log.getParent()).toString().contains("Ready"));
        RespClient client = sandbox.connect(port);
        client.ok("NAP");
        client.ok("SET", "k", 1);
        assertEquals(client.info("process_id"), Files.readString(pid).strip());
        try (InputStream page =
                URI.create("http://127.0.0.1:" + metrics + "/metrics").toURL().openStream()) {
            Served.assertHas(
                    new String(page.readAllBytes(), UTF_8),
                    "mortise_connected_clients 1.0",
                    "mortise_command_calls{command=\"set\"} 1.0",
                    "mortise_db_keys{db=\"0\"} 1.0");
        }
        assertEquals(0, server.terminate());
        assertFalse(Files.exists(pid));
        Served.assertHas(Files.readString(log), "earlier\n", "have been waiting", "Napper.lambda$register");
        assertLinesMatch(
                List.of("earlier", "\\d{4}-\\d\\d-\\d\\d [\\d:]{8}\\.\\d{3} INFO Ready.*", ">> the rest >>"),
                Files.readAllLines(log).stream()
                        .filter(line -> !line.contains("Loaded"))
                        .toList());
    }

    @Test
    void modesOfRedisCliWork() {
        Mortise db =
                sandbox.embedded(Mortise.builder().module(new NewTypeModule()).set("maxmemory-policy", "allkeys-lfu"));
        db.call("NTINSERT", "numbers", 1);
        db.call("SET", "text", "value");
        String cli = Peer.REDIS.program("cli") + " -p " + db.port();
        Map.of(
                        "--bigkeys",
                        "Biggest string",
                        "--memkeys",
                        "Biggest newtype-1",
                        "--hotkeys",
                        "hot key found",
                        "--scan",
                        "numbers",
                        "--latency -i 0.2",
                        " ")
                .forEach((mode, expected) -> {
                    ChildProcess tool = sandbox.run((Object[]) (cli + " " + mode).split(" "));
                    assertEquals(0, tool.awaitExit(), tool::output);
                    Served.assertHas(tool.output(), expected);
                });
        ChildProcess pipe = sandbox.run("sh", "-c", "printf 'SET a 1\\r\\nSET b 2\\r\\n' | " + cli + " --pipe");
        assertEquals(0, pipe.awaitExit());
        Served.assertHas(pipe.output(), "errors: 0, replies: 2");
    }
}
