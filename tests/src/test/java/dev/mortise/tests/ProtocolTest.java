package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a connection may send, and what happens to it and to the others when it sends something else. */
class ProtocolTest {
    private static final int MAX_BULK_LENGTH = 512 * 1024 * 1024;
    private static final int MAX_LINE_LENGTH = 64 * 1024;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    /** With a log, so that replies wait for it as they do by default. */
    private final int port =
            sandbox.embedded(Mortise.builder().directory(sandbox.directory())).port();

    private final RespClient client = sandbox.connect(port);

    @Test
    void helloSwitchesOneConnectionBetweenProtocols() {
        assertEquals(Resp.Nil.BULK, client.call("GET", "missing"));

        assertEquals(3L, assertInstanceOf(Map.class, client.call("HELLO", 3)).get("proto"));
        assertEquals(Resp.Nil.RESP3, client.call("GET", "missing"));
        assertEquals(Map.of("databases", "16"), client.call("CONFIG", "GET", "databases"));
        assertEquals(
                "txt",
                assertInstanceOf(Resp.Verbatim.class, client.call("INFO")).format());
        assertEquals(Resp.Nil.BULK, sandbox.connect(port).call("GET", "missing"));

        assertInstanceOf(List.class, client.call("HELLO", 2));
        assertEquals(Resp.Nil.BULK, client.call("GET", "missing"));
    }

    @Test
    void inlineCommandsTakeQuotesAndMixWithArrays() {
        client.sendRaw("set  'a key' \"two\\r\\n\\x00lines\"\r\n*1\r\n$4\r\nPING\r\nGET \"a key\"\n");

        assertReplies(Resp.OK, Resp.PONG, "two\r\n\0lines");
    }

    @Test
    void emptyRequestsGetNoReply() {
        client.sendRaw("\r\n  \n*0\r\n*-1\r\nECHO first\r\n");

        assertReplies("first");
    }

    @Test
    void requestMayArriveAByteAtATime() {
        RespClient other = sandbox.connect(port);
        for (char next : "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$4\r\na\r\nb\r\n".toCharArray()) {
            assertEquals(0, other.integer("EXISTS", "k"));
            client.sendRaw(String.valueOf(next));
        }

        assertReplies(Resp.OK);
        assertEquals("a\r\nb", other.call("GET", "k"));
    }

    @Test
    void errorInAPipelineDoesNotStopTheRest() {
        client.sendRaw("INCR n\r\nINCR\r\nINCR n\r\n");

        assertReplies(1L, new Resp.Failure("ERR wrong number of arguments for 'incr' command"), 2L);
    }

    /** About 100 MB each way: more than the sockets buffer, and more than the server holds of unread replies. */
    @Test
    void clientMayWriteAWholePipelineBeforeItReads() {
        String padding = "x".repeat(10_000);
        assertTimeoutPreemptively(Await.PATIENCE, () -> {
            for (int i = 0; i < 10_000; i++) {
                client.send("ECHO", i + padding);
                client.send("INCR", "n");
            }
        });

        for (int i = 0; i < 10_000; i++) {
            assertReplies(i + padding, i + 1L);
        }
    }

    static Stream<Arguments> badRequests() {
        String endless = "1".repeat(MAX_LINE_LENGTH + 1);
        return Stream.of(
                arguments("invalid multibulk length", "*many\r\n"),
                arguments("invalid multibulk length", "*2147483648\r\n"),
                arguments("expected '$', got ':'", "*1\r\n:1\r\n"),
                arguments("invalid bulk length", "*1\r\n$-1\r\n"),
                arguments("invalid bulk length", "*1\r\n$" + (MAX_BULK_LENGTH + 1) + "\r\n"),
                arguments("invalid CRLF in request", "*1\r\n$2\r\nPING\r\n"),
                arguments("unbalanced quotes in request", "SET k \"open\r\nSET k after\r\n"),
                arguments("too big inline request", endless),
                arguments("too big mbulk count string", "*" + endless),
                arguments("too big bulk count string", "*1\r\n$" + endless));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("badRequests")
    void badRequestClosesItsConnectionAlone(String problem, String request) {
        RespClient bystander = sandbox.connect(port);
        bystander.sendRaw("*2\r\n$3\r\nGET\r\n");

        client.sendRaw("SET k before\r\n" + request);

        assertReplies(Resp.OK, new Resp.Failure("ERR Protocol error: " + problem));
        client.assertClosedByServer();
        bystander.sendRaw("$1\r\nk\r\n");
        assertEquals("before", bystander.read());
    }

    /** Together they announce more than the heap can hold. */
    @ParameterizedTest
    @ValueSource(strings = {"*1\r\n$" + MAX_BULK_LENGTH + "\r\nx", "*" + Integer.MAX_VALUE + "\r\n$1\r\nx\r\n"})
    void announcedLengthTakesNoMemory(String announcement) {
        long count = Runtime.getRuntime().maxMemory() / MAX_BULK_LENGTH + 2;
        for (int i = 0; i < count; i++) {
            RespClient announcer = sandbox.connect(port);
            announcer.sendRaw("PING\r\n" + announcement);
            assertEquals(Resp.PONG, announcer.read());
        }

        assertEquals(Long.toString(count + 1), client.info("connected_clients"));
    }

    @Test
    void halfClosedConnectionGetsEveryReply() {
        String value = "x".repeat(8 << 20);
        client.send("SET", "large", value);
        client.sendRaw("GET large\r\nSAVE\r\n" + "INCR n\r\n".repeat(5000));
        client.halfClose();

        assertReplies(Resp.OK, value, Resp.OK);
        assertReplies(LongStream.rangeClosed(1, 5000).boxed().toArray());
        client.assertClosedByServer();
    }

    @Test
    void requestCutShortByACloseDoesNotRun() {
        client.sendRaw("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$5\r\nval");
        client.halfClose();

        client.assertClosedByServer();
        assertEquals(0, sandbox.connect(port).integer("DBSIZE"));
    }

    @Test
    void nothingAfterQuitRuns() {
        client.sendRaw("QUIT\r\nSET k v\r\n");

        assertReplies(Resp.OK);
        client.assertClosedByServer();
        assertEquals(0, sandbox.connect(port).integer("DBSIZE"));
    }

    private void assertReplies(Object... replies) {
        for (Object reply : replies) {
            assertEquals(reply, client.read());
        }
    }
}
