package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Many producers and many blocked consumers share one list. */
class WorkQueueTest {
    private static final int WORKERS = 16;
    private static final int ITEMS = 1_000_000;
    private static final int ITEMS_PER_PUSH = 10;
    private static final int PUSHES_PER_BATCH = 25;
    private static final int MAX_ITEMS_PER_POP = 100;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    private final int port = sandbox.embedded(Mortise.builder()).port();
    private final AtomicIntegerArray arrivals = new AtomicIntegerArray(ITEMS);

    @Test
    void eachOfAMillionItemsArrivesExactlyOnce() {
        RespClient control = sandbox.connect(port);
        CompletableFuture<Void> consumers = start(this::consume);
        Await.until("the consumers wait", () -> control.info("blocked_clients").equals("" + WORKERS));

        start(this::produce).join();
        // A consumer takes from this key only when the queue is empty.
        IntStream.range(0, WORKERS * MAX_ITEMS_PER_POP).forEach(token -> control.integer("RPUSH", "stop", token));
        consumers.join();

        assertEquals(
                0,
                IntStream.range(0, ITEMS)
                        .filter(item -> arrivals.get(item) != 1)
                        .count(),
                "items lost or repeated");
        assertEquals(0, control.integer("EXISTS", "queue"));
    }

    private CompletableFuture<Void> start(ObjIntConsumer<RespClient> work) {
        return CompletableFuture.allOf(IntStream.range(0, WORKERS)
                .mapToObj(
                        worker -> CompletableFuture.runAsync(() -> work.accept(sandbox.connect(port), worker), threads))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void produce(RespClient client, int worker) {
        int next = worker * (ITEMS / WORKERS);
        int end = next + ITEMS / WORKERS;
        while (next < end) {
            for (int push = 0; push < PUSHES_PER_BATCH; push++, next += ITEMS_PER_PUSH) {
                client.send(Stream.concat(
                                Stream.of("RPUSH", "queue"),
                                IntStream.range(next, next + ITEMS_PER_PUSH).boxed())
                        .toArray());
            }
            for (int push = 0; push < PUSHES_PER_BATCH; push++) {
                assertInstanceOf(Long.class, client.read());
            }
        }
    }

    private void consume(RespClient client, int worker) {
        while (true) {
            List<?> reply = switch (worker % 4) {
                case 0 -> client.list("BLPOP", "queue", "stop", 0);
                case 1 -> client.list("BRPOP", "queue", "stop", 0);
                default -> client.list("BLMPOP", 0, 2, "queue", "stop", "LEFT", "COUNT", MAX_ITEMS_PER_POP);
            };
            if (reply.get(0).equals("stop")) {
                return;
            }
            List<?> items = reply.get(1) instanceof List<?> several ? several : reply.subList(1, 2);
            items.forEach(item -> arrivals.incrementAndGet(Integer.parseInt((String) item)));
        }
    }
}
