package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullHeapTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private ChildProcess server;
    private RespClient client;

    @BeforeEach
    void startWithASmallHeap() {
        int port = Sandbox.freePort();
        server = sandbox.run("env", "MORTISE_JAVA_OPTIONS=-Xmx96m", Repository.LAUNCHER, "--port", port);
        assertTrue(server.becomesReady(), server::output);
        client = sandbox.connect(port);
    }

    @ParameterizedTest
    @CsvSource({"RPUSH k,LPOP k 200,LLEN k", "SADD k,SPOP k 199,SCARD k", "ZADD k 1,ZPOPMIN k 200,ZCARD k"})
    void popWhoseReplyIsTooLargeTakesNothing(String add, String pop, String count) {
        for (int i = 0; i < 200; i++) {
            client.integer(words(add + " " + i + "x".repeat(100_000)));
        }
        assertTrue(client.error(words(pop)).startsWith("ERR the reply would be larger"));
        assertEquals(200, client.integer(words(count)));
        client.ok("SET", "writes", "go on");
    }

    @Test
    void entriesWhoseReplyIsTooLargeStayPending() {
        client.ok(words("XGROUP CREATE k group 0 MKSTREAM"));
        for (int i = 0; i < 200; i++) {
            client.text("XADD", "k", "*", "field", "x".repeat(100_000));
        }
        assertTrue(
                client.error(words("XREADGROUP GROUP group reader STREAMS k >")).startsWith("ERR the command has run"));
        assertEquals(200, client.integer(words("XGROUP DELCONSUMER k group reader")));
    }

    @Test
    void enormousResultsAreRefused() {
        client.integer("SADD", "k", "x".repeat(1_000_000));
        assertTrue(client.error("SRANDMEMBER", "k", -10_000_000).startsWith("ERR the reply would be larger"));
        assertTrue(client.error(words("SORT k BY nosort STORE sorted" + " GET #".repeat(1000)))
                .startsWith("OOM"));
        assertEquals(1, client.integer("DBSIZE"));
    }

    @Test
    void transactionCannotFillTheHeap() {
        client.ok("CLIENT", "NO-EVICT", "ON"); // Or 'maxmemory-clients' may close the connection first.
        client.ok("MULTI");
        String value = "v".repeat(50_000);
        Object queued = client.call("SET", "k", value);
        Object reply = queued;
        while (reply.equals(queued)) {
            reply = client.call("SET", "k", value);
        }
        assertTrue(reply.toString().contains("OOM"), reply::toString);
        assertTrue(client.error("EXEC").startsWith("EXECABORT"));
        client.ok("MULTI");
        assertEquals(queued, client.call("SET", "k", value));
    }

    private static Object[] words(String command) {
        return command.split(" ", -1);
    }

    @Test
    void writesAreRefusedWhileReadsDeletesAndSavesGoOn() {
        client.integer("PFADD", "visitors", "a", "b");
        String value = "v".repeat(4000);
        int count = 0;
        while (client.call("SET", count, value).equals(Resp.OK)) {
            count++;
        }
        assertTrue(client.error("SET", "one more", value).startsWith("OOM"));
        assertEquals(value, client.text("GET", 0));
        String uncounted = client.text("GET", "visitors");
        assertEquals(2, client.integer("PFCOUNT", "visitors"));
        assertEquals(uncounted, client.text("GET", "visitors"));
        client.ok("SAVE");
        assertEquals(
                count / 2,
                client.integer(Stream.concat(
                                Stream.of("DEL"), IntStream.range(0, count / 2).boxed())
                        .toArray()));
        client.ok("SET", "one more", value);
        assertEquals(0, server.terminate());
    }
}
