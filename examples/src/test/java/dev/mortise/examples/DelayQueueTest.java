package dev.mortise.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.mortise.Client;
import dev.mortise.Mortise;
import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

@WithMortise(modules = DelayQueueModule.class)
class DelayQueueTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new DelayQueueModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        switch (random.nextInt(6)) {
            case 0 -> client.call("DELAY.POP", key);
            case 1 -> client.call("DELAY.CANCEL", key, random.nextInt(50));
            default -> client.call("DELAY.PUSH", key, random.nextInt(50), random.nextInt(9000));
        }
    }

    private static CompletableFuture<Object> blockedPop(TestServer server, long timeout) {
        Client consumer = server.newClient();
        CompletableFuture<Object> item =
                CompletableFuture.supplyAsync(() -> consumer.callText("DELAY.POP", "jobs", "BLOCK", timeout));
        while (server.callText("INFO", "clients").toString().contains("blocked_clients:0")) {
            Thread.onSpinWait();
        }
        return item;
    }

    @Test
    void popWaitsForTheEarliestItem(TestServer server) {
        server.call("DELAY.PUSH", "jobs", "late", 7_200_000);
        CompletableFuture<Object> item = blockedPop(server, 0);
        server.call("DELAY.PUSH", "jobs", "early", 3_600_000);
        server.advance(Duration.ofMinutes(59));
        assertEquals(2, server.callLong("DELAY.LEN", "jobs"));
        server.advance(Duration.ofMinutes(1));
        assertEquals("early", item.join());

        item = blockedPop(server, 600_000);
        server.advance(Duration.ofMinutes(10));
        assertNull(item.join());
        server.crash();
        assertEquals(1, server.callLong("DELAY.LEN", "jobs"));
    }

    @Test
    void popWakesByTheRealClock() {
        try (Mortise db = Mortise.builder().module(module()).start()) {
            db.call("DELAY.PUSH", "jobs", "soon", 50);
            assertEquals("soon", db.callText("DELAY.POP", "jobs", "BLOCK", 0));
        }
    }
}
