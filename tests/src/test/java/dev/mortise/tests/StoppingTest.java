package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was acknowledged is there after the process ends, however it ends. */
class StoppingTest {
    private static final int WRITERS = 4;
    private static final int KILLS = 3;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    /** The length of each writer's list, as last acknowledged. A list of length n holds n down to 1. */
    private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);

    @ParameterizedTest
    @CsvSource({"everysec, yes", "always, no"})
    void killDuringWritesAndRewritesLosesNoAcknowledgedWrite(String fsync, String preamble) throws Exception {
        ServerProcess server = start("--appendfsync=" + fsync, "--aof-use-rdb-preamble=" + preamble);
        addBallast(server.client());
        Random random = new Random(2);
        for (int kill = 0; kill < KILLS; kill++) {
            List<Future<?>> writers = startWriters(server);
            server.client().rewriteLog();
            awaitWrites(20);
            assertInstanceOf(Resp.Status.class, server.client().call("BGREWRITEAOF"));
            awaitWrites(random.nextInt(10));
            server.kill();

            assertRestartKeepsTheWrites(server, writers);
            assertEquals(WRITERS + 20_000, server.client().integer("DBSIZE"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--save=", "--appendonly=no"})
    void sigtermDuringWritesExitsWithZeroAndKeepsThemInTheLogOrTheDump(String withoutTheOther) throws Exception {
        ServerProcess server = start(withoutTheOther);
        List<Future<?>> writers = startWriters(server);
        awaitWrites(50);

        assertEquals(0, server.terminate(), server::output);
        assertRestartKeepsTheWrites(server, writers);
    }

    @Test
    void shutdownExitsWithZeroAndSaves() {
        ServerProcess server = start("--appendonly=no");
        server.client().ok("SET", "k", "v");
        server.client().send("SHUTDOWN");

        assertEquals(0, server.awaitExit(), server::output);
        server.restart();
        assertEquals("v", server.client().call("GET", "k"));
    }

    private ServerProcess start(String... options) {
        return sandbox.mortise(
                sandbox.directory(),
                Stream.concat(Stream.of("--loadmodule", Repository.EXAMPLES_JAR), Stream.of(options))
                        .toArray());
    }

    /** Makes a rewrite last long enough for writes and kills to fall inside it. */
    private static void addBallast(RespClient client) {
        Stream<String> pairs = IntStream.range(0, 20_000).boxed().flatMap(i -> Stream.of("ballast:" + i, "value:" + i));
        client.ok(Stream.concat(Stream.of("MSET"), pairs).toArray());
    }

    private List<Future<?>> startWriters(ServerProcess server) {
        List<Future<?>> writers = new ArrayList<>();
        IntStream.range(0, WRITERS).forEach(writer -> {
            RespClient client = server.connect();
            writers.add(threads.submit(() -> assertThrows(UncheckedIOException.class, () -> write(client, writer))));
        });
        return writers;
    }

    /** Inserts until the connection breaks. */
    private void write(RespClient client, int writer) {
        while (true) {
            long next = acknowledged.get(writer) + 1;
            Object reply = client.call("NTINSERT", "list:" + writer, next);
            if (!reply.equals(new Resp.Failure("ERR Mortise is shutting down"))) {
                assertEquals(next, reply);
                acknowledged.set(writer, next);
            }
        }
    }

    private void awaitWrites(int countEach) {
        long[] before = IntStream.range(0, WRITERS).mapToLong(acknowledged::get).toArray();
        Await.until(
                "every writer gets on",
                () -> IntStream.range(0, WRITERS).allMatch(i -> acknowledged.get(i) >= before[i] + countEach));
    }

    private void assertRestartKeepsTheWrites(ServerProcess server, List<Future<?>> writers) throws Exception {
        for (Future<?> writer : writers) {
            writer.get();
        }
        server.restart();
        for (int writer = 0; writer < WRITERS; writer++) {
            List<?> list = server.client().list("NTRANGE", "list:" + writer, 0, -1);
            long extra = list.size() - acknowledged.getAndSet(writer, list.size());
            assertTrue(extra == 0 || extra == 1, extra + " more than acknowledged, with at most one write under way");
            assertIterableEquals(
                    LongStream.iterate(list.size(), n -> n > 0, n -> n - 1)
                            .boxed()
                            .toList(),
                    list);
        }
    }
}
