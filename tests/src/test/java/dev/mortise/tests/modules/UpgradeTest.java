package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static dev.mortise.tests.modules.Sample.error;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.ExpiringParts;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Rewriter;
import dev.mortise.api.Setting;
import dev.mortise.api.ValueReader;
import dev.mortise.api.Wait;
import dev.mortise.testkit.TestServer;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A new version of a module, by a restart or while running. */
class UpgradeTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    /** Keeps tenths, and its push takes tenths too. So an old command must not reach it. */
    static class Second extends Sample {
        @Override
        public int version() {
            return 2;
        }

        @Override
        int codecVersion() {
            return 1;
        }

        @Override
        Numbers load(ValueReader in) {
            Numbers numbers = super.load(in);
            numbers.values.replaceAll(value -> in.version() == 0 ? Math.multiplyExact(value, 10) : value);
            return numbers;
        }
    }

    private TestServer start(String... settings) {
        TestServer server = sandbox.own(TestServer.start(
                () -> new Sample() {
                    @Override
                    DataType.Builder<Numbers> describe() {
                        return super.describe()
                                .rewrite((key, numbers, out) ->
                                        numbers.values.reversed().forEach(value -> out.emit("N.PUSH", key, value)));
                    }
                },
                settings));
        server.call("N.PUSH", "k", 1);
        server.call("N.PUSH", "k", 2);
        return server;
    }

    private static boolean logHasModuleCommands(TestServer server) {
        return Directories.contents(server.directory()).values().stream().anyMatch(file -> file.contains("N.PUSH"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void stopEditStart(String preamble) {
        TestServer server = start("aof-use-rdb-preamble " + preamble);
        sandbox.connect(server.port()).rewriteLog();
        server.nextStartWith(Second::new).restart();
        assertFalse(logHasModuleCommands(server));
        assertEquals(List.of(20L, 10L), server.call("N.LIST", "k"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterACrashAnotherVersionIsRefusedWithTheRemedy(boolean rewritten) {
        TestServer server = start("aof-use-rdb-preamble no");
        if (rewritten) {
            sandbox.connect(server.port()).rewriteLog();
        }
        assertContains(
                assertThrows(StartupException.class, server.nextStartWith(Second::new)::crash)
                        .getMessage(),
                "version 1 of the module \"sample\"",
                "version 2 is loaded",
                "stop cleanly");
        server.nextStartWith(Sample::new).crash();
        server.nextStartWith(Second::new).restart();
        assertEquals(List.of(20L, 10L), server.call("N.LIST", "k"));
    }

    @Test
    void replacementConvertsValuesAndReachesQueuedCommands() {
        TestServer server = start();
        server.call("PEXPIRE", "k", 5000);
        server.call("COPY", "k", "copy", "DB", 2);
        RespClient queued = sandbox.connect(server.port());
        queued.ok("MULTI");
        queued.call("N.PUSH", "k", 35);
        server.replace(Second::new);
        assertEquals(List.of(3L), queued.list("EXEC"));
        server.crash();
        assertEquals(
                List.of(List.of(35L, 20L, 10L), 5000L), List.of(server.call("N.LIST", "k"), server.call("PTTL", "k")));
        server.call("SELECT", 2);
        assertEquals(List.of(20L, 10L), server.call("N.LIST", "copy"));
    }

    @Test
    void failedReplacementChangesNothing() {
        TestServer server = start();
        server.call("N.PUSH", "huge", Long.MAX_VALUE);
        Object commands = server.call("COMMAND", "LIST");
        Map.<String, Supplier<RedisModule>>of(
                        "key \"huge\" of type 'numbers-1' cannot be converted",
                        Second::new,
                        "'get' is already registered",
                        Sample.with((sample, registry) -> registry.read("GET").run(call -> {})),
                        "'port' is already registered",
                        Sample.with((sample, registry) -> registry.setting(Setting.text("port", ""))),
                        "has no type in the new version",
                        () -> new Sample() {
                            @Override
                            DataType.Builder<Numbers> describe() {
                                return DataType.of("numbers-2", Numbers::new).memory(value -> 1);
                            }
                        })
                .forEach((cause, module) -> assertContains(
                        assertThrows(CommandException.class, () -> server.replace(module))
                                .getMessage(),
                        cause));
        assertEquals(commands, server.call("COMMAND", "LIST"));
        server.call("N.PUSH", "k", 3);
        server.crash();
        assertEquals(List.of(3L, 2L, 1L), server.call("N.LIST", "k"));
    }

    @Test
    void unloadLeavesOpaqueValuesAndNoCommands() {
        TestServer server = sandbox.own(TestServer.start(Sample.with((sample, registry) ->
                registry.read("N.WAIT").run(call -> call.block(Wait.on(sample.type, List.of(), 0))))));
        server.call("N.PUSH", "k", 1);
        RespClient waiting = sandbox.connect(server.port());
        waiting.send("N.WAIT");
        Await.until(
                "it blocks", () -> server.callText("INFO", "clients").toString().contains("blocked_clients:1"));
        server.call("MODULE", "UNLOAD", "sample");
        assertContains(waiting.read().toString(), "UNBLOCKED", "unloaded");
        assertFalse(logHasModuleCommands(server));
        assertContains(error(server, "N.LIST", "k"), "unknown command");
        assertEquals("numbers-1", server.call("TYPE", "k"));
        server.nextStartWith(Second::new).crash();
        assertEquals(List.of(10L), server.call("N.LIST", "k"));
    }

    @Test
    void commandsOfExpiringPartsLeaveTheLogToo() {
        TestServer server = sandbox.own(TestServer.start(() -> new Sample() {
            @Override
            DataType.Builder<Numbers> describe() {
                return super.describe().expiringParts(new ExpiringParts<>() {
                    @Override
                    public long nextDeadline(Numbers numbers) {
                        return numbers.values.isEmpty() ? Keys.NO_DEADLINE : numbers.values.getLast();
                    }

                    @Override
                    public void expire(Bytes key, Numbers numbers, long now, Rewriter.Commands log) {
                        numbers.values.clear();
                        log.emit("N.CLEAR", key);
                    }

                    @Override
                    public String event() {
                        return "cleared";
                    }
                });
            }

            @Override
            void registerMore(Registry registry) {
                registry.write("N.CLEAR")
                        .key("key")
                        .run(call -> call.reply().integer(open(call).values.removeIf(value -> true)));
            }
        }));
        server.call("N.PUSH", "k", server.now().toEpochMilli() + 10);
        server.restart();
        server.advance(Duration.ofSeconds(1));
        server.nextStartWith(Second::new).restart();
        assertEquals(List.of(), server.call("N.LIST", "k"));
    }

    @Test
    void loadingOverTheNetworkIsOffByDefault() {
        RespClient client = sandbox.connect(start().port());
        Stream.of("LOAD", "LOADEX", "REPLACE", "UNLOAD")
                .forEach(change -> assertContains(client.error("MODULE", change, "sample"), "enable-module-command"));
    }

    @Test
    void argumentsAndSettingsReachTheModuleAndOutliveAReplacement() {
        Path file = sandbox.file("Greeter.java", """
                import dev.mortise.api.*;
                public class Greeter implements RedisModule {
                    public void register(Registry registry) {
                        var word = registry.setting(Setting.text("greeter-word", "hello"));
                        var names = registry.arguments();
                        registry.read("GREET").run(call -> call.reply().text(word.get() + " " + names));
                    }
                }""");
        RespClient client = sandbox.connect(start("enable-module-command local").port());
        assertContains(client.error("MODULE", "REPLACE", file), "none to replace");
        assertContains(client.error("MODULE", "LOADEX", file, "CONFIG", "other", "x"), "no setting \"other\"");
        client.ok("MODULE", "LOADEX", file, "CONFIG", "greeter-word", "hi", "ARGS", "a", "b");
        assertEquals("hi [a, b]", client.text("GREET"));
        assertContains(client.error("MODULE", "LOAD", file), "loaded already");
        client.ok("MODULE", "REPLACE", file, "c");
        assertEquals("hi [c]", client.text("GREET"));
        assertContains(client.list("MODULE", "LIST").toString(), "name, greeter", "args, [c]");
        client.ok("MODULE", "UNLOAD", "greeter");
        assertEquals(List.of(), client.list("CONFIG", "GET", "greeter-*"));
    }

    @Test
    void aHundredReplacementsUnderLoadLoseNoWriteAndLeakNoClassLoader() throws Exception {
        ServerProcess server = sandbox.mortise(
                sandbox.directory(),
                "--loadmodule",
                Repository.EXAMPLES_JAR,
                "--enable-module-command",
                "yes",
                "--appendfsync",
                "no");
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Long>> writers = Stream.of("a", "b")
                .map(key -> {
                    RespClient client = server.connect();
                    return CompletableFuture.supplyAsync(
                            () -> {
                                long written = 0;
                                for (; !done.get(); LockSupport.parkNanos(2_000_000)) {
                                    for (int i = 0; i < 3; i++) {
                                        client.send("NTINSERT", key, written + i);
                                    }
                                    client.send("CART.SET", "cart", key, written % 1000, 1);
                                    for (int i = 0; i < 3; i++) {
                                        assertEquals(++written, client.read());
                                    }
                                    assertInstanceOf(Long.class, client.read());
                                }
                                return written;
                            },
                            task -> new Thread(task).start());
                })
                .toList();
        RespClient idle = server.connect();
        idle.integer("NTLEN", "a");
        for (int round = 0; round < 100; round++) {
            server.client().ok("MODULE", "REPLACE", Repository.EXAMPLES_JAR);
        }
        done.set(true);
        List<Long> counts = writers.stream().map(CompletableFuture::join).toList();

        ChildProcess histogram = sandbox.run(
                Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                server.client().info("process_id"),
                "GC.class_histogram");
        assertEquals(0, histogram.awaitExit());
        assertEquals(
                List.of("1"),
                histogram
                        .output()
                        .lines()
                        .filter(line -> line.contains("modules.ModuleFile$"))
                        .filter(line -> !line.contains("Lambda"))
                        .map(line -> line.strip().split(" +", -1)[1])
                        .toList());
        server.restart();
        assertTrue(counts.getFirst() > 100);
        assertEquals(
                LongStream.range(0, counts.getFirst()).boxed().toList().reversed(),
                server.client().list("NTRANGE", "a", 0, -1));
        assertEquals(counts.getLast(), server.client().integer("NTLEN", "b"));
    }
}
