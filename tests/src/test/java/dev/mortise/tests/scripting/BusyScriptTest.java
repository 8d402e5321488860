package dev.mortise.tests.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.CommandException;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other clients see of a script that runs too long, and what a stop or a crash leaves of it. */
class BusyScriptTest {
    private static final String WRITES_FOR_EVER =
            "redis.call('set', 'a', 'new') redis.call('rpush', 'queue', 1) while true do end";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private static Mortise.Builder impatient() {
        return Mortise.builder().set("busy-reply-threshold", "10");
    }

    private static void awaitBusy(RespClient client) {
        Await.until(
                "the server is busy",
                () -> client.call("PING") instanceof Resp.Failure failure
                        && failure.message().startsWith("BUSY"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while true do end",
                "while true do pcall(function() while true do end end) end",
                "while true do pcall(error) end",
                "while true do redis.pcall('nosuch') pcall(redis.call, 'nosuch') end",
                "xpcall(function() redis.call('nosuch') end, function() while true do end end)",
                "while true do coroutine.resume(coroutine.create(function() while true do end end)) end"
            })
    void anEndlessScriptCanBeKilled(String script) {
        for (String threads : List.of("1", "3")) {
            int port = sandbox.embedded(impatient().set("io-threads", threads)).port();
            RespClient runner = sandbox.connect(port);
            runner.sendRaw(new String(Resp.command("EVAL", script, 0), ISO_8859_1) + "PING\r\n");
            RespClient other = sandbox.connect(port);
            awaitBusy(other);
            other.ok("SCRIPT", "KILL");
            assertTrue(runner.read().toString().contains("killed by user"));
            assertEquals(new Resp.Status("PONG"), runner.read());
            assertEquals(1L, other.call("EVAL", "return 1", 0));
        }
    }

    @Test
    void anEmbeddedCallerIsRefusedAndCanKill() {
        Mortise db = sandbox.embedded(impatient());
        CompletableFuture<?> script = CompletableFuture.runAsync(() -> db.call("EVAL", "while true do end", 0));
        awaitBusy(sandbox.connect(db.port()));
        assertTrue(assertThrows(CommandException.class, () -> db.call("GET", "k"))
                .getMessage()
                .startsWith("BUSY"));
        db.call("SCRIPT", "KILL");
        assertTrue(assertThrows(CompletionException.class, script::join)
                .getMessage()
                .contains("killed"));
    }

    @Test
    void aStopEndsAScriptThatHasWrittenAndKeepsNoneOfItsWrites() {
        Mortise.Builder builder = impatient().directory(sandbox.directory());
        Mortise db = sandbox.embedded(builder);
        db.call("SET", "a", "old");
        RespClient waiter = sandbox.connect(db.port());
        waiter.send("BLPOP", "queue", 0);
        RespClient other = sandbox.connect(db.port());
        Await.until("it blocks", () -> other.info("blocked_clients").equals("1"));
        RespClient runner = sandbox.connect(db.port());
        Stream.of(
                        List.of("MULTI"),
                        List.of("SET", "before", 1),
                        List.of("EVAL", WRITES_FOR_EVER, 0),
                        List.of("SET", "after", 1),
                        List.of("EXEC"))
                .forEach(command -> runner.send(command.toArray()));
        awaitBusy(other);
        assertTrue(other.error("SCRIPT", "KILL").startsWith("UNKILLABLE"));
        db.close();

        assertFalse(tryRead(waiter) instanceof List, "a part of the script's work was served");
        Mortise again = sandbox.embedded(builder);
        assertEquals(List.of("a"), again.callText("KEYS", "*"));
        assertEquals("old", again.callText("GET", "a"));
    }

    private static Object tryRead(RespClient client) {
        try {
            return client.read();
        } catch (UncheckedIOException closed) {
            return closed;
        }
    }

    @Test
    void aCrashLeavesAllOfAScriptsWritesOrNone() {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--busy-reply-threshold", 1);
        String script = "for i = 1, 20000 do redis.call('incr', 'count') end return redis.call('incr', 'runs')";
        Random random = new Random(9);
        for (int crash = 0; crash < 4; crash++) {
            RespClient client = server.client();
            long acknowledged = client.integer("EVAL", script, 0);
            IntStream.range(0, 50).forEach(i -> client.send("EVAL", script, 0));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(150)));
            server.restart();
            long runs = Long.parseLong(server.client().text("GET", "runs"));
            assertTrue(runs >= acknowledged);
            assertEquals(Long.toString(20_000 * runs), server.client().call("GET", "count"));
        }
    }
}
