package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedBlockingTest extends OnDisk {
    private Mortise db;

    @BeforeEach
    void startWithGates() {
        db = Mortise.builder()
                .module(new GateModule())
                .directory(directory)
                .set("save", "")
                .start();
    }

    @AfterEach
    void stop() {
        db.close();
    }

    private FutureTask<Object> blocked(Client client, AtomicReference<Thread> thread) throws InterruptedException {
        FutureTask<Object> reply = new FutureTask<>(() -> run(client, "GATE.PASS k 0"));
        thread.set(new Thread(reply));
        thread.get().start();
        awaitInfo(db, "blocked_clients:1");
        return reply;
    }

    @Test
    void usersTypeBlocksUntilServedAndThatIsLogged() throws Exception {
        FutureTask<Object> reply = blocked(db, new AtomicReference<>());
        run(db, "SET k other", "MULTI", "DEL k", "GATE.OPEN k", "GATE.OPEN k", "EXEC");
        assertEquals(1L, reply.get());
        db.close();
        startWithGates();
        assertEquals(0L, run(db, "GATE.PASS k 0"));
    }

    @Test
    void timesOutAndDoesNotWaitInATransaction() {
        assertNull(run(db, "GATE.PASS k 0.001"));
        assertEquals(Collections.singletonList(null), run(db, "MULTI", "GATE.PASS k 0", "EXEC"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void interruptedOrClosedClientTakesNothing(boolean interrupt) throws InterruptedException {
        Client client = db.newClient();
        AtomicReference<Thread> thread = new AtomicReference<>();
        FutureTask<Object> reply = blocked(client, thread);
        if (interrupt) {
            thread.get().interrupt();
        } else {
            client.close();
        }
        assertContains(
                "UNBLOCKED", assertThrows(ExecutionException.class, reply::get).getCause());
        assertEquals(1L, run(db, "GATE.OPEN k", "EXISTS k"));
    }

    @Test
    void stopReleasesABlockedThread() throws InterruptedException {
        FutureTask<Object> reply = blocked(db, new AtomicReference<>());
        db.close();
        assertContains(
                "UNBLOCKED", assertThrows(ExecutionException.class, reply::get).getCause());
    }

    @Test
    void handlerThatOpensItsKeyAndBlocksAgainDoesNotWakeItself() throws InterruptedException {
        CompletableFuture<Object> reply = CompletableFuture.supplyAsync(() -> run(db.newClient(), "GATE.CROWD k"));
        awaitInfo(db, "blocked_clients:1");
        run(db, "GATE.OPEN k", "GATE.OPEN k");
        assertFalse(reply.isDone());
        run(db, "GATE.OPEN k");
        assertEquals("OK", reply.join());
    }
}
