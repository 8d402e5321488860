package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the comparison with Redis on random scripts cannot see. */
class StreamCommandsTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final int port = sandbox.embedded(Mortise.builder()).port();
    private final RespClient client = sandbox.connect(port);

    private RespClient blocked(Object... command) {
        String expected = Long.toString(Long.parseLong(client.info("blocked_clients")) + 1);
        RespClient waiter = sandbox.connect(port);
        waiter.send(command);
        Await.until("the client blocks", () -> client.info("blocked_clients").equals(expected));
        return waiter;
    }

    private static List<?> served(String key, String id) {
        return List.of(List.of(key, List.of(List.of(id, List.of("f", "v")))));
    }

    private void add(String key, Object id) {
        client.text("XADD", key, id, "f", "v");
    }

    @Test
    void blockedReadGetsWhatFollowsTheLastIdOfItsStart() {
        add("s", 1);
        RespClient next = blocked("XREAD", "BLOCK", 0, "STREAMS", "absent", "s", "$", "$");
        RespClient last = blocked("XREAD", "BLOCK", 0, "STREAMS", "new", "+");
        add("s", 2);
        add("new", 7);
        assertEquals(served("s", "2-0"), next.read());
        assertEquals(served("new", "7-0"), last.read());
    }

    @Test
    void blockedConsumersGetAnEntryEachAndFailWhenTheirGroupGoes() {
        client.ok("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM");
        List<RespClient> consumers = Stream.of("a", "b", "c")
                .map(name -> blocked("XREADGROUP", "GROUP", "g", name, "BLOCK", 0, "STREAMS", "s", ">"))
                .toList();
        add("s", 1);
        add("s", 2);
        client.integer("DEL", "s");
        assertEquals(served("s", "1-0"), consumers.get(0).read());
        assertEquals(served("s", "2-0"), consumers.get(1).read());
        assertTrue(((Resp.Failure) consumers.get(2).read()).message().startsWith("NOGROUP"));
    }

    @Test
    void keyNamedTwiceIsReadTwice() {
        add("s", 1);
        client.ok("XGROUP", "CREATE", "s", "g", 0);
        client.integer("COPY", "s", "shared");
        assertEquals(served("s", "1-0"), client.call("XREADGROUP", "GROUP", "g", "c", "STREAMS", "s", "s", ">", ">"));
        assertEquals(1L, client.list("XPENDING", "s", "g").get(0));
        assertEquals(0L, client.list("XPENDING", "shared", "g").get(0));
    }

    @Test
    void automaticIdsRiseEvenIfTheClockIsBehind() {
        add("s", "99999999999999-18446744073709551614");
        assertEquals("99999999999999-18446744073709551615", client.text("XADD", "s", "*", "f", "v"));
        assertEquals("100000000000000-0", client.text("XADD", "s", "*", "f", "v"));
    }

    @Test
    void byteLimitCutsTheNodesThatAnApproximateTrimRemoves() {
        client.ok("CONFIG", "SET", "stream-node-max-bytes", 3500);
        for (int i = 1; i <= 10; i++) {
            client.text("XADD", "s", i, "f", "v".repeat(1000));
        }
        assertEquals(6, client.integer("XTRIM", "s", "MAXLEN", "~", 2));
    }

    @Test
    void memoryOfGroupsIsGivenBack() {
        IntStream.rangeClosed(1, 2000).forEach(id -> add("s", id));
        long before = client.integer("MEMORY", "USAGE", "s");
        client.ok("XGROUP", "CREATE", "s", "g", 0);
        client.list("XREADGROUP", "GROUP", "g", "a", "STREAMS", "s", ">");
        client.list("XAUTOCLAIM", "s", "g", "b", 0, 0, "COUNT", 1500);
        assertTrue(client.integer("MEMORY", "USAGE", "s") > before + 2000 * 56);
        assertEquals(500, client.integer("XGROUP", "DELCONSUMER", "s", "g", "a"));
        client.integer("XGROUP", "DESTROY", "s", "g");
        assertEquals(before, client.integer("MEMORY", "USAGE", "s"));
    }

    @Test
    void keysAreTheFirstHalfAfterStreams() {
        assertEquals(
                List.of("a", "b"), client.list("COMMAND", "GETKEYS", "XREAD", "COUNT", 1, "STREAMS", "a", "b", 0, 0));
        assertEquals(
                List.of("a"),
                client.list("COMMAND", "GETKEYS", "XREADGROUP", "GROUP", "streams", "c", "STREAMS", "a", ">"));
    }

    @Test
    void eventsAreThoseOfRedis() {
        assertEquals(events(sandbox.peer(Peer.REDIS, sandbox.directory()).port()), events(port));
    }

    private List<Object> events(int serverPort) {
        RespClient writer = sandbox.connect(serverPort);
        RespClient listener = sandbox.connect(serverPort);
        writer.ok("CONFIG", "SET", "notify-keyspace-events", "Ktgn");
        listener.call("SUBSCRIBE", "__keyspace@0__:s");
        """
        XGROUP CREATE s g 0 MKSTREAM
        XADD s 1 f v
        XADD s MAXLEN 1 2 f v
        XADD s MAXLEN 9 3 f v
        XADD s 4 f v
        XADD s 5 f v
        XREADGROUP GROUP g a STREAMS s >
        XCLAIM s g b 0 2
        XAUTOCLAIM s g c 0 0
        XGROUP CREATECONSUMER s g d
        XGROUP CREATECONSUMER s g d
        XGROUP DELCONSUMER s g d
        XGROUP DELCONSUMER s g d
        XACK s g 2
        XDEL s 2
        XDEL s 2
        XACKDEL s g IDS 1 3
        XDELEX s ACKED IDS 1 4
        XDELEX s IDS 1 4
        XDELEX s DELREF IDS 1 4
        XTRIM s MAXLEN 0
        XTRIM s MAXLEN 0
        XSETID s 9
        XGROUP SETID s g 0
        XGROUP DESTROY s g
        DEL s
        """.lines().forEach(command -> writer.call((Object[]) command.split(" ")));
        return Stream.generate(() -> ((List<?>) listener.read()).get(2))
                .takeWhile(event -> !event.equals("del"))
                .<Object>map(event -> event)
                .toList();
    }
}
