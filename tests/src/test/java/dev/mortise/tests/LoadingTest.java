package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.api.DataType;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoadingTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Semaphore mayLoad = new Semaphore(0);

    private Mortise.Builder builder(Path directory) {
        DataType<String> slow = DataType.of("slow-load", () -> "")
                .memory(value -> 0)
                .codec(0, (value, out) -> {}, in -> {
                    if (Thread.currentThread().getName().equals("mortise-files")) {
                        return ""; // A save is checking what it wrote.
                    }
                    mayLoad.acquireUninterruptibly();
                    return "";
                });
        return Mortise.builder().directory(directory).set("appendonly", "no").module(registry -> {
            registry.type(slow);
            registry.write("SLOW")
                    .key("key")
                    .run(call -> call.reply()
                            .text(call.keys().writeOrCreate(call.args().next(), slow)));
        });
    }

    @Test
    void clientsGetLoadingAndCanWatchTheProgress() {
        Path directory = sandbox.directory();
        try (Mortise first = builder(directory).start()) {
            first.call("SLOW", "k");
        }
        int port = Sandbox.freePort();
        CompletableFuture<Mortise> starting = CompletableFuture.supplyAsync(
                () -> sandbox.own(builder(directory).port(port).start()));
        RespClient client;
        try {
            Await.until("the value is being loaded", mayLoad::hasQueuedThreads);
            client = sandbox.connect(port);
            Stream.of("PING", "GET k", "SET k v", "SAVE", "FLUSHALL", "WATCH k", "CONFIG SET appendonly yes")
                    .forEach(command ->
                            assertEquals("LOADING Redis is loading the dataset in memory", client.error((Object[])
                                    command.split(" "))));
            client.ok("SELECT", 0);
            client.ok("CLIENT", "SETNAME", "early");
            assertEquals("1", client.info("loading"));
            assertEquals(
                    Long.toString(directory.resolve("dump.rdb").toFile().length()), client.info("loading_total_bytes"));
        } finally {
            mayLoad.release();
            starting.join();
        }
        assertEquals("0", client.info("loading"));
        assertEquals("1", client.info("rdb_last_load_keys_loaded"));
        assertEquals(1, client.integer("EXISTS", "k"));
    }

    @Test
    void infoPersistenceHasEveryFieldOfRedis() {
        Function<RespClient, Set<String>> fields = client -> client.text("INFO", "persistence")
                .lines()
                .map(line -> line.replaceAll(":.*", ""))
                .collect(Collectors.toSet());
        assertEquals(
                fields.apply(sandbox.peer(Peer.REDIS, sandbox.directory(), "--appendonly", "yes")
                        .client()),
                fields.apply(sandbox.connect(sandbox.embedded(Mortise.builder().directory(sandbox.directory()))
                        .port())));
    }
}
