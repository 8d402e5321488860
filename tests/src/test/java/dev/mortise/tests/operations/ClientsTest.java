package dev.mortise.tests.operations;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits on clients, and what operators can see and do of them. */
class ClientsTest extends Served {
    private RespClient resp3() {
        RespClient client = connect();
        client.call("HELLO", 3);
        return client;
    }

    @Test
    void clientPastMaxclientsIsToldSo() {
        start();
        run(admin, "CONFIG SET maxclients 1");
        assertHas(connect().read(), "max number of clients reached");
        assertEquals("1", admin.info("rejected_connections"));
    }

    @Test
    void onlyIdleClientsTimeOut() {
        start();
        RespClient blocked = connect();
        blocked.send("BLPOP", "list", 0);
        Await.until("it blocks", () -> admin.info("blocked_clients").equals("1"));
        db.call("CONFIG", "SET", "timeout", 5);
        now.addAndGet(6000);
        admin.assertClosedByServer();
        db.call("RPUSH", "list", "item");
        assertEquals(List.of("list", "item"), blocked.read());
    }

    @ParameterizedTest
    @CsvSource({
        "client-output-buffer-limit, normal 1mb 0 0, client_output_buffer_limit_disconnections",
        "maxmemory-clients, 1mb, evicted_clients"
    })
    void clientThatDoesNotReadCostsOnlyItsConnection(String setting, String value, String counter) {
        start();
        admin.ok("SET", "big", "v".repeat(100_000));
        admin.ok("CONFIG", "SET", setting, value);
        connect().sendRaw("GET big\r\n".repeat(300));
        Await.until(
                "it is closed",
                () -> admin.info(counter).equals("1")
                        && admin.info("connected_clients").equals("1"));
    }

    @Test
    void inputPastTheLimitClosesTheConnection() {
        start();
        run(admin, "CONFIG SET client-query-buffer-limit 1mb");
        try {
            connect().send("SET", "k", "v".repeat(2_000_000));
        } catch (UncheckedIOException closedEarly) {
            assertEquals(0, admin.integer("DBSIZE"));
        }
        Await.until(
                "it is closed",
                () -> admin.info("client_query_buffer_limit_disconnections").equals("1"));
    }

    @Test
    void clientsAreListedAndKilled() {
        start();
        RespClient other = connect();
        Stream.of("CLIENT SETNAME worker", "SELECT 3", "MULTI", "GET k").forEach(command -> run(other, command));
        assertHas(
                admin.call("CLIENT", "LIST", "TYPE", "normal"),
                "name=worker",
                "flags=x db=3",
                "multi=1",
                "cmd=get user=default");
        assertEquals(1L, run(admin, "CLIENT KILL USER default"));
        other.assertClosedByServer();
        assertEquals(1L, run(admin, "CLIENT KILL TYPE normal SKIPME no"));
        admin.assertClosedByServer();
    }

    @Test
    void pauseHoldsWritesAndExpiry() {
        start();
        admin.ok("SET", "k", "old", "PX", 10);
        run(admin, "CLIENT PAUSE 60000 WRITE");
        RespClient writer = connect();
        writer.sendRaw("PING\r\nSET other new\r\nGET other\r\n");
        assertHas(writer.read(), "PONG");
        now.addAndGet(20);
        assertEquals(List.of(0L, 1L), List.of(admin.integer("EXISTS", "k", "other"), admin.integer("DBSIZE")));
        run(admin, "CLIENT UNPAUSE");
        assertEquals(List.of(Resp.OK, "new"), List.of(writer.read(), writer.read()));
    }

    @Test
    void writeInTheTransactionThatPausesReplacesAnExpiredKey() {
        start();
        admin.ok("SET", "k", "old", "PX", 10);
        now.addAndGet(20);
        Stream.of("MULTI", "CLIENT PAUSE 60000 WRITE", "SET k new", "EXEC").forEach(command -> run(admin, command));
        assertEquals(List.of("new", 1L), List.of(admin.call("GET", "k"), admin.call("DBSIZE")));
    }

    @Test
    void clientThatQuitsWithoutReadingStaysUnderTheLimits() {
        start();
        admin.ok("SET", "big", "v".repeat(100_000));
        connect().sendRaw("GET big\r\n".repeat(300) + "QUIT\r\n");
        Await.until("it has quit", () -> admin.text("CLIENT", "LIST").contains("cmd=quit"));
        run(admin, "CONFIG SET maxmemory-clients 1mb");
        Await.until("it is closed", () -> admin.info("connected_clients").equals("1"));
    }

    @Test
    void repliesCanBeDropped() {
        start();
        admin.sendRaw(
                "CLIENT REPLY SKIP\r\nINCR n\r\nINCR n\r\nCLIENT REPLY OFF\r\nINCR n\r\nBLPOP none 0.01\r\nCLIENT REPLY ON\r\nGET n\r\n");
        assertEquals(List.of(2L, Resp.OK, "3"), List.of(admin.read(), admin.read(), admin.read()));
    }

    @Test
    void trackingTellsOfEachKindOfChangeOnce() {
        start();
        RespClient cache = resp3();
        run(cache, "CLIENT TRACKING ON NOLOOP");
        admin.ok("SET", "brief", 1, "PX", 10);
        Stream.of("NTLEN list", "GET brief", "GET own", "SET own 1").forEach(command -> run(cache, command));
        run(admin, "NTINSERT list 1");
        run(admin, "NTINSERT list 2");
        assertHas(cache.read(), "invalidate, [list]");
        now.addAndGet(20);
        assertHas(cache.read(), "invalidate, [brief]");
        admin.ok("FLUSHALL");
        assertHas(cache.read(), "invalidate");
        assertHas(cache.call("PING"), "PONG");
    }

    @Test
    void broadcastsGoToTheRedirectAndOptInTracksOnlyWhatItIsTold() {
        start();
        RespClient listener = connect();
        long id = listener.integer("CLIENT", "ID");
        listener.call("SUBSCRIBE", "__redis__:invalidate");
        connect().ok("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", "user:", "REDIRECT", id);
        RespClient chooser = resp3();
        Stream.of("CLIENT TRACKING ON OPTIN", "GET a", "CLIENT CACHING YES", "GET b", "GET user:1")
                .forEach(command -> run(chooser, command));
        run(admin, "MSET a 1 user:1 1 b 1");
        assertEquals(List.of("message", "__redis__:invalidate", List.of("user:1")), listener.read());
        assertHas(chooser.read(), "invalidate, [b]");
    }

    @Test
    void slowCommandIsFoundInAPipelineOfItsKind() {
        start(Mortise.builder()
                .set("latency-monitor-threshold", "20")
                .set("slowlog-log-slower-than", "40000")
                .module(registry -> registry.read("NAP").integer("millis").run(call -> {
                    LockSupport.parkNanos(1_000_000 * call.args().nextLong());
                    call.reply().ok();
                })));
        admin.sendRaw("NAP 0\r\nNAP 60\r\nNAP 0\r\n");
        IntStream.range(0, 3).forEach(reply -> admin.read());
        assertHas(run(admin, "SLOWLOG GET"), "[NAP, 60]");
        assertHas(run(admin, "LATENCY LATEST"), "command");
        assertHas(run(admin, "LATENCY HISTOGRAM nap"), "calls, 3", "65536, 3");
        assertHas(run(admin, "INFO latencystats"), "latency_percentiles_usec_nap:p50=");
    }

    @Test
    void severalThreadsServeOneKeyspace() {
        start(Mortise.builder().set("io-threads", "3").directory(sandbox.directory()));
        List<RespClient> clients = Stream.generate(this::connect).limit(6).toList();
        clients.forEach(client -> client.sendRaw("INCR n\r\n".repeat(5000)));
        assertEquals(
                30_000,
                clients.stream()
                        .flatMap(client -> Stream.generate(client::read).limit(5000))
                        .distinct()
                        .count());
    }

    @Test
    void aClientWithoutRepliesStillHearsOfItsSubscriptions() {
        start();
        RespClient client = connect();
        client.sendRaw("CLIENT REPLY OFF\r\nPING\r\nSUBSCRIBE news\r\n");
        assertEquals(List.of("subscribe", "news", 1L), client.read());
    }
}
