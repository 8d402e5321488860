package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static dev.mortise.tests.modules.Sample.error;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.testkit.TestServer;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import dev.mortise.types.zset.SortedSetModule;
import dev.mortise.types.zset.ZSet;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a module may use besides its own types. */
class ModuleServicesTest {
    @AutoClose
    TestServer server;

    private void start(BiConsumer<Sample, Registry> more) {
        server = TestServer.start(Sample.with(more));
    }

    /** {@code N.DO} invokes each argument, but pushes to the key after a {@code +} and sets the one after a {@code =}. */
    private void startInterpreter() {
        start((sample, registry) -> {
            Handler handler = call -> {
                Object last = null;
                while (call.args().hasNext()) {
                    String step = call.args().nextString();
                    Bytes key = Bytes.of(step.substring(1));
                    switch (step.charAt(0)) {
                        case '+' ->
                            call.keys()
                                    .writeOrCreate(key, sample.type)
                                    .values
                                    .add(last instanceof Long number ? number : 0L);
                        case '=' -> call.keys().put(key, StringModule.TYPE, StringValue.of(Bytes.of(40)));
                        default -> last = call.invoke((Object[]) step.split(" "));
                    }
                }
                call.reply().text(String.valueOf(last));
            };
            registry.write("N.DO").strings("step").run(handler);
            registry.read("N.LOOK").strings("step").run(handler);
            registry.write("N.LOOP").run(call -> call.invoke("N.LOOP"));
        });
    }

    @Test
    void nestedCallsAreAppliedOnceAndInOrder() {
        startInterpreter();
        server.call("SADD", "set", 1, 2, 3, 4, 5, 6, 7, 8, 9);
        assertEquals(
                "41",
                server.callText(
                        "N.DO",
                        "=n",
                        "INCR n",
                        "+k",
                        "N.PUSH other 5",
                        "SPOP set",
                        "SELECT 3",
                        "SET far away",
                        "SELECT 0",
                        "GET n"));
        Supplier<Object> state = () -> List.of(
                server.call("GET", "n"),
                server.call("N.LIST", "k"),
                server.call("N.LIST", "other"),
                server.call("SMEMBERS", "set"),
                server.call("DBSIZE"));
        Object live = state.get();
        assertEquals(List.of(41L), server.call("N.LIST", "k"));
        server.crash();
        assertEquals(live, state.get());
        server.call("SELECT", 3);
        assertEquals("away", server.callText("GET", "far"));
    }

    @Test
    void randomNestedCallsReplayToTheLiveState() {
        startInterpreter();
        Random random = new Random(8);
        List<String> steps = List.of(
                "+K",
                "=K",
                "INCR K",
                "DEL K",
                "RENAME K K",
                "COPY K K REPLACE",
                "N.PUSH K 1",
                "N.DO +K",
                "PEXPIRE K 5",
                "EXISTS K",
                "APPEND K 1");
        for (int round = 0; round < 40; round++) {
            for (int command = 0; command < 20; command++) {
                Stream<String> chosen = random.ints(4, 0, steps.size())
                        .mapToObj(step -> Pattern.compile("K")
                                .matcher(steps.get(step))
                                .replaceAll(key -> "k" + random.nextInt(5)));
                try {
                    server.call(Stream.concat(Stream.of("N.DO"), chosen).toArray());
                } catch (CommandException refusal) {
                    assertFalse(refusal.getMessage().contains("Exception"), refusal.getMessage());
                }
                server.advance(Duration.ofMillis(1));
            }
            Supplier<Object> state = () -> IntStream.range(0, 5)
                    .mapToObj(key -> server.call("DUMP", "k" + key))
                    .toList();
            Object live = state.get();
            server.crash();
            assertEquals(live, state.get());
        }
    }

    @Test
    void nestedCallsThatCannotWorkAreRefused() {
        startInterpreter();
        assertContains(error(server, "N.LOOK", "SET a 1"), "'n.look' cannot invoke 'set'", "Registry.write");
        assertContains(error(server, "N.DO", "+k", "DEL k"), "\"k\" is open for writing");
        assertContains(error(server, "N.DO", "+k", "FLUSHALL"), "open for writing");
        assertContains(error(server, "N.DO", "MULTI"), "the connection");
        assertContains(error(server, "N.DO", "CONFIG SET appendonly no"), "the server");
        assertContains(error(server, "N.LOOP"), "nested 32 deep");
        assertEquals("null", server.callText("N.DO", "BLPOP absent 0"));
        assertEquals(0, server.callLong("DBSIZE"));
    }

    @Test
    void invokedWritesAreLoggedOnceAndAfterTheStateThatTheyRead() {
        start((sample, registry) -> {
            DataType<Sample.Numbers> tickets = DataType.of("tickets-1", Sample.Numbers::new)
                    .memory(value -> 0)
                    .codec(0, sample::save, sample::load);
            registry.state(tickets);
            registry.write("N.STAMP")
                    .key("key")
                    .run(call -> call.reply().integer(sample.open(call).values.add((long)
                            call.state(tickets).values.size())));
            registry.write("N.NEXT").run(call -> {
                call.changeState(tickets).values.add(1L);
                call.invoke("N.STAMP", "k");
                call.logAs("N.NEXT");
                call.reply().ok();
            });
        });
        server.call("N.NEXT");
        server.call("N.NEXT");
        server.crash();
        assertEquals(List.of(1L, 2L), server.call("N.LIST", "k"));
    }

    @Test
    void failureAfterAnInvokedWriteKeepsTheCallersHalf() {
        startInterpreter();
        assertContains(error(server, "N.DO", "INCR n", "+k", "NOSUCH"), "unknown command");
        server.crash();
        assertEquals(List.of(1L), server.call("N.LIST", "k"));
    }

    @Test
    void replayHasTheSettingsOfItsTime() {
        start((sample, registry) -> {
            Supplier<Integer> step = registry.setting(Setting.integer("sample-step", 1, 1, 99));
            registry.write("N.STEP")
                    .key("key")
                    .run(call -> call.reply().integer(sample.open(call).values.add((long) step.get())));
        });
        server.call("N.STEP", "k");
        server.call("CONFIG", "SET", "sample-step", 50);
        server.call("N.STEP", "k");
        server.crash();
        server.call("N.STEP", "k");
        assertEquals(List.of(1L, 50L, 1L), server.call("N.LIST", "k"));
    }

    @Test
    void builtInTypesAreReadDirectly() {
        start((sample, registry) -> registry.read("N.TOP")
                .key("key")
                .run(call -> call.reply()
                        .integer(call.keys()
                                .readOrNew(call.args().next(), SortedSetModule.TYPE)
                                .size())));
        server.call("ZADD", "z", 1, "a", 2, "b");
        assertEquals(2, server.callLong("N.TOP", "z"));
        assertEquals(2, server.<ZSet, Integer>read("z", SortedSetModule.TYPE, ZSet::size));
    }

    @Test
    void timersFollowTheClockAndAreLogged() {
        start((sample, registry) -> registry.every(Duration.ofMinutes(1), call -> call.invoke("INCR", "minutes")));
        server.advance(Duration.ofSeconds(59));
        assertNull(server.call("GET", "minutes"));
        server.advance(Duration.ofSeconds(1));
        server.advance(Duration.ofMinutes(1));
        server.crash();
        assertEquals("2", server.callText("GET", "minutes"));
    }

    @Test
    void listenersRunOnceForEachEvent() {
        start((sample, registry) -> registry.onEvents(
                (call, event, key) -> call.invoke("APPEND", "seen", event + " " + key + ";"),
                "set",
                "append",
                "n.push",
                "expired"));
        server.call("SET", "a", 1, "PX", 10);
        server.call("N.PUSH", "k", 1);
        server.call("INCR", "ignored");
        server.advance(Duration.ofSeconds(1));
        server.crash();
        assertEquals("set a;n.push k;expired a;", server.callText("GET", "seen"));
    }

    @Test
    void functionsOfTheHostAreLoggedAndTheirFailuresThrown() {
        startInterpreter();
        assertThrows(
                ArithmeticException.class,
                () -> server.write(call -> {
                    call.keys().put(Bytes.of("half"), StringModule.TYPE, StringValue.of(Bytes.of("done")));
                    return Math.toIntExact(Long.MAX_VALUE);
                }));
        assertThrows(
                IllegalStateException.class,
                () -> server.read(call -> call.keys().delete(Bytes.of("half"))));
        server.set(Bytes.of("plain"), Bytes.of("value"));
        server.crash();
        assertEquals(
                List.of(Bytes.of("done"), Bytes.of("value")),
                List.of(server.get(Bytes.of("half")), server.get(Bytes.of("plain"))));
    }

    @Test
    void proxyCanRouteUsersCommands() {
        start((sample, registry) -> registry.write("N.MERGE")
                .key("target")
                .syntax("numkeys:integer source:key... [STORE copy:key]")
                .run(call -> call.reply().ok()));
        assertEquals(
                List.of("t", "{u}a", "{u}b", "c"),
                server.callText("COMMAND", "GETKEYS", "N.MERGE", "t", 2, "{u}a", "{u}b", "STORE", "c"));
        try (Sandbox sandbox = new Sandbox()) {
            RespClient redis = sandbox.peer(
                            Peer.REDIS,
                            sandbox.directory(),
                            "--cluster-enabled",
                            "yes",
                            "--cluster-port",
                            Sandbox.freePort())
                    .client();
            Random random = new Random(5);
            for (int round = 0; round < 500; round++) {
                String key = random.ints(random.nextInt(9), 0, 5)
                        .mapToObj(List.of("{", "}", "a", "b", "\u00ff")::get)
                        .collect(Collectors.joining());
                assertEquals(
                        redis.integer("CLUSTER", "KEYSLOT", key),
                        server.callLong("CLUSTER", "KEYSLOT", key.getBytes(ISO_8859_1)),
                        key);
            }
        }
    }
}
