package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code XREADGROUP ... CLAIM}. */
class StreamClaimTest {
    private static final String SCRIPT = """
            XREADGROUP GROUP g a COUNT 1 CLAIM 0 STREAMS s >
            XREADGROUP GROUP g a COUNT 4 STREAMS s >
            XCLAIM s g a 0 4 2 3 TIME 1000 JUSTID
            XCLAIM s g a 0 5 TIME 500 RETRYCOUNT 9223372036854775807 JUSTID
            COPY s copy
            XREADGROUP GROUP g b COUNT 2 CLAIM 3600000 STREAMS s >
            XREADGROUP GROUP g b CLAIM 0 STREAMS s 0
            XDEL s 2
            XREADGROUP GROUP g c COUNT 2 CLAIM 3600000 NOACK STREAMS s copy > >
            XNACK s g FAIL IDS 2 4 1
            XREADGROUP GROUP g d COUNT 1 CLAIM 3600000 STREAMS s >
            XREADGROUP GROUP g d COUNT 3 CLAIM 9223372036854775807 STREAMS s >
            XREADGROUP GROUP g d CLAIM 9223372036854775807 BLOCK 1 STREAMS s >
            XGROUP DELCONSUMER s g c
            XACK s g 7
            XREADGROUP CLAIM 3600000 CLAIM 0 GROUP g e STREAMS s >
            XREADGROUP GROUP g e CLAIM 3600000 BLOCK 1 STREAMS s >
            XPENDING s g - + 20
            XPENDING copy g - + 20
            XREADGROUP GROUP g e CLAIM -1 STREAMS s >
            XREADGROUP GROUP g e CLAIM 1.5 STREAMS s >
            XREADGROUP GROUP g e CLAIM STREAMS s >
            XREADGROUP GROUP g e COUNT 1 CLAIM
            XREAD CLAIM 1 STREAMS s 0
            """;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private static Object run(RespClient client, String command) {
        return client.call((Object[]) command.split(" "));
    }

    private static RespClient filled(RespClient client, int entries) {
        client.ok("XGROUP", "CREATE", "s", "g", 0, "MKSTREAM");
        IntStream.rangeClosed(1, entries).forEach(id -> client.text("XADD", "s", id, "f", "v"));
        return client;
    }

    /** The idle time is the third of four parts, in a claimed entry and in a pending record alike. */
    private static Object withRoughTimes(Object reply) {
        if (!(reply instanceof List<?> parts)) {
            return String.valueOf(reply);
        }
        return IntStream.range(0, parts.size())
                .mapToObj(i -> parts.size() == 4 && i == 2 && parts.get(i) instanceof Long idle
                        ? (idle > 3_600_000 ? "old" : "fresh")
                        : withRoughTimes(parts.get(i)))
                .toList();
    }

    @Test
    void repliesAreThoseOfRedis() {
        RespClient redis = filled(sandbox.peer(Peer.REDIS, sandbox.directory()).client(), 8);
        RespClient ours =
                filled(sandbox.connect(sandbox.embedded(Mortise.builder()).port()), 8);
        SCRIPT.lines()
                .forEach(command ->
                        assertEquals(withRoughTimes(run(redis, command)), withRoughTimes(run(ours, command)), command));
    }

    @Test
    void replayGivesTheSameOwnersTimesAndCounts() {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--appendfsync", "always");
        RespClient client = filled(server.client(), 8);
        SCRIPT.lines().filter(command -> !command.contains("BLOCK")).forEach(command -> run(client, command));
        Object before = run(client, "XINFO STREAM s FULL");
        server.kill();
        server.restart();
        assertEquals(before, run(server.client(), "XINFO STREAM s FULL"));
    }

    @Test
    void blockedConsumerGetsAnEntryThatBecomesPendingAndThenIdle() {
        int port = sandbox.embedded(Mortise.builder()).port();
        RespClient client = filled(sandbox.connect(port), 0);
        RespClient first = sandbox.connect(port);
        RespClient second = sandbox.connect(port);
        first.send("XREADGROUP", "GROUP", "g", "a", "BLOCK", 0, "STREAMS", "s", ">");
        Await.until("one blocks", () -> client.info("blocked_clients").equals("1"));
        second.send("XREADGROUP", "GROUP", "g", "b", "BLOCK", 0, "CLAIM", 100, "STREAMS", "s", ">");
        Await.until("both block", () -> client.info("blocked_clients").equals("2"));
        client.text("XADD", "s", 1, "f", "v");
        List<?> stream = (List<?>) ((List<?>) second.read()).getFirst();
        List<?> entry = (List<?>) ((List<?>) stream.get(1)).getFirst();
        assertEquals(List.of("1-0", List.of("f", "v"), "fresh", "1"), withRoughTimes(entry));
        assertTrue((Long) entry.get(2) >= 100);
        client.integer("XDEL", "s", 1);
        assertEquals(Resp.Nil.ARRAY, run(second, "XREADGROUP GROUP g b BLOCK 20 CLAIM 0 STREAMS s >"));
    }

    @Test
    void indexIsCountedAndShrinksWithTheRecords() {
        RespClient client =
                filled(sandbox.connect(sandbox.embedded(Mortise.builder()).port()), 1000);
        long empty = client.integer("MEMORY", "USAGE", "s");
        run(client, "XREADGROUP GROUP g a STREAMS s >");
        long unordered = client.integer("MEMORY", "USAGE", "s");
        assertEquals(Resp.Nil.ARRAY, run(client, "XREADGROUP GROUP g a CLAIM 3600000 STREAMS s >"));
        assertTrue(client.integer("MEMORY", "USAGE", "s") > unordered + 1000 * 64);
        run(client, "XGROUP DELCONSUMER s g a");
        assertTrue(client.integer("MEMORY", "USAGE", "s") < empty + 2000);
    }
}
