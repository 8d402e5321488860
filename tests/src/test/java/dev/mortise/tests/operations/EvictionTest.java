package dev.mortise.tests.operations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.testkit.TestServer;
import dev.mortise.tests.support.Await;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionTest extends Served {
    private static final String VALUE = "v".repeat(200);

    private void start(String policy) {
        start(Mortise.builder()
                .module(new NewTypeModule())
                .directory(sandbox.directory())
                .set("save", "")
                .set("appendfsync", "no")
                .set("maxmemory", "1mb")
                .set("maxmemory-policy", policy));
    }

    private long count(String prefix, int keys) {
        return IntStream.range(0, keys)
                .mapToLong(key -> db.callLong("EXISTS", prefix + key))
                .sum();
    }

    @ParameterizedTest
    @CsvSource({
        "allkeys-lru, 190",
        "allkeys-lfu, 190",
        "allkeys-random, 0",
        "volatile-lru, 190",
        "volatile-lfu, 190",
        "volatile-random, 0",
        "volatile-ttl, 190"
    })
    void policyKeepsTheLimitAndTheKeysThatItShould(String policy, int hotKeysKept) {
        start(policy);
        IntStream.range(0, 200).forEach(key -> {
            db.call("SET", "lasting" + key, VALUE);
            db.call("NTINSERT", "hot" + key, 1);
            db.call("EXPIRE", "hot" + key, 900_000);
        });
        for (int key = 0; key < 20_000; key++) {
            db.call("SET", "cold" + key, VALUE, "EX", 1000);
            db.call("NTLEN", "hot" + key % 200);
            now.addAndGet(2);
        }
        assertEquals(1 << 20, Double.parseDouble(admin.info("used_memory")), 40_000);
        run(admin, "CONFIG SET maxmemory 0");
        assertEquals(20_400, db.callLong("DBSIZE") + Long.parseLong(admin.info("evicted_keys")));
        assertTrue(count("hot", 200) >= hotKeysKept);
        assertEquals(policy.startsWith("volatile"), count("lasting", 200) == 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"noeviction", "volatile-lru"})
    void withNothingToEvictWritesAreRefusedAndTheRestGoesOn(String policy) {
        start(policy);
        IntStream.range(0, 5).forEach(key -> db.call("SET", "rare" + key, VALUE, "EX", 1000));
        assertHas(
                assertThrows(
                                CommandException.class,
                                () -> IntStream.range(0, 10_000).forEach(key -> db.call("SET", key, VALUE)))
                        .getMessage(),
                "OOM",
                "'maxmemory'");
        assertEquals(policy.equals("noeviction") ? 5 : 0, count("rare", 5));
        assertEquals(VALUE, admin.text("GET", 1));
        admin.ok("SAVE");
        IntStream.range(0, 500).forEach(key -> db.call("DEL", key));
        admin.ok("SET", "room", "again");
    }

    @Test
    void evictionsAreLoggedAndFollowALoweredLimitWithoutACommand() {
        try (TestServer server = TestServer.start(NewTypeModule::new, "maxmemory-policy allkeys-lru")) {
            IntStream.range(0, 2000).forEach(key -> server.call("NTINSERT", key, 1));
            server.call("CONFIG", "SET", "maxmemory", "100kb");
            Await.until("keys are evicted", () -> server.callLong("DBSIZE") < 500);
            server.call("CONFIG", "SET", "maxmemory", 0);
            Object keys = Set.copyOf((List<?>) server.call("KEYS", "*"));
            server.crash();
            assertEquals(keys, Set.copyOf((List<?>) server.call("KEYS", "*")));
        }
    }

    @Test
    void frequencyGrowsDecaysAndIgnoresAClientThatAsks() {
        start("allkeys-lfu");
        run(admin, "CONFIG SET lfu-log-factor 0");
        admin.ok("SET", "k", 1);
        IntStream.range(0, 10).forEach(read -> admin.call("GET", "k"));
        admin.ok("SET", "k", 2);
        run(admin, "CLIENT NO-TOUCH ON");
        admin.call("GET", "k");
        assertEquals(16, admin.integer("OBJECT", "FREQ", "k"));
        now.addAndGet(180_000);
        assertEquals(13, admin.integer("OBJECT", "FREQ", "k"));
        admin.ok("RESTORE", "r", 0, admin.text("DUMP", "k"), "FREQ", 99);
        assertEquals(99, admin.integer("OBJECT", "FREQ", "r"));
    }

    @Test
    void memoryIsShownByTypeAndLargeValuesAreFreedInTheBackground() {
        CompletableFuture<Thread> freedBy = new CompletableFuture<>();
        DataType<Object> large = DataType.of("large-one", Object::new)
                .memory(value -> 1 << 20)
                .freeOnAnyThread(value -> freedBy.complete(Thread.currentThread()))
                .codec(0, (value, out) -> {}, in -> in);
        start(Mortise.builder().module(registry -> registry.type(large)));
        db.write("k", large, value -> true);
        db.call("SET", "s", VALUE);
        assertEquals(1 << 20, Double.parseDouble(admin.info("used_memory_type_large-one")), 50);
        assertHas(admin.call("MEMORY", "STATS"), "keys.count, 2", "dataset.bytes.string, 209");
        db.call("DEL", "k");
        assertNotEquals(Thread.currentThread(), freedBy.join());
    }
}
