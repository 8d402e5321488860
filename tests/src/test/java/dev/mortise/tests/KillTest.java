package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dkill.runs=1000} gives a long run, and {@code -Dkill.seed} other moments. */
class KillTest {
    private static final int RUNS = Integer.getInteger("kill.runs", 12);
    private static final int WRITERS = 3;
    private static final int PIPELINE = 8;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void noAcknowledgedWriteIsLostAndNoTransactionIsSplit() throws InterruptedException {
        Random random = new Random(Long.getLong("kill.seed", 1));
        ServerProcess server = sandbox.mortise(sandbox.directory());
        server.client()
                .ok(Stream.concat(Stream.of("MSET"), IntStream.range(0, 20_000).boxed())
                        .toArray());
        for (int run = 0; run < RUNS; run++) {
            server.client()
                    .ok(
                            "CONFIG",
                            "SET",
                            "aof-use-rdb-preamble",
                            random.nextBoolean() ? "yes" : "no",
                            "appendfsync",
                            random.nextInt(4) == 0 ? "always" : "everysec");
            List<Thread> load = new ArrayList<>();
            IntStream.range(0, WRITERS)
                    .forEach(writer -> load.add(untilKilled(server, client -> transact(client, writer))));
            Random jobs = new Random(random.nextLong());
            load.add(untilKilled(server, client -> {
                client.call(jobs.nextBoolean() ? "BGSAVE" : "BGREWRITEAOF");
                LockSupport.parkNanos(2_000_000);
            }));
            Thread.sleep(20 + random.nextInt(300));
            server.kill();
            for (Thread thread : load) {
                thread.join();
            }
            server.restart();
            check(server.client(), run);
        }
        assertTrue(acknowledged.get(0) > RUNS);
    }

    private static Thread untilKilled(ServerProcess server, Consumer<RespClient> step) {
        RespClient client = server.connect();
        Thread thread = new Thread(() -> {
            try (client) {
                while (true) {
                    step.accept(client);
                }
            } catch (UncheckedIOException killed) {
                // The end of the run.
            }
        });
        thread.start();
        return thread;
    }

    private void transact(RespClient client, int writer) {
        for (int i = 0; i < PIPELINE; i++) {
            client.send("MULTI");
            client.send("INCR", "count" + writer);
            client.send("HINCRBY", "hash", writer, 1);
            client.send("ZINCRBY", "zset", 1, writer);
            client.send("EXEC");
        }
        for (int i = 0; i < 5 * PIPELINE; i++) {
            if (client.read() instanceof List<?> replies) {
                acknowledged.set(writer, (Long) replies.get(0));
            }
        }
    }

    private void check(RespClient client, int run) {
        for (int writer = 0; writer < WRITERS; writer++) {
            Object count = client.call("GET", "count" + writer);
            assertEquals(count, client.call("HGET", "hash", writer), "run " + run);
            assertEquals(count, client.call("ZSCORE", "zset", writer), "run " + run);
            long found = count instanceof String digits ? Long.parseLong(digits) : 0;
            assertTrue(found >= acknowledged.get(writer), "run " + run);
            acknowledged.set(writer, found);
        }
        assertTrue(client.integer("DBSIZE") >= 10_000);
    }
}
