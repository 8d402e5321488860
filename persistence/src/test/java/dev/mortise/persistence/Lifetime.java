package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.api.CommandException;
import dev.mortise.persistence.disk.StorageException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * One run of a server through every change that it makes to its files, with transactions between them. Each transaction adds one
 * to two counters, and spans several sectors. A command that is refused is sent again.
 */
final class Lifetime {
    static final String PADDING = "x".repeat(700);

    /** The least that the counters must be after each kind of failure. */
    record Promise(long afterCrash, long afterPowerCut) {}

    private final SimulatedDisk disk;
    private final String policy;
    private TestEngine server;
    private Persistence persistence;
    private boolean logging = true;
    private long counter;
    private volatile Promise promise = new Promise(0, 0);

    Lifetime(SimulatedDisk disk, String policy) {
        this.disk = disk;
        this.policy = policy;
    }

    Promise promise() {
        return promise;
    }

    /** Starts a server on a disk, and returns its counter. */
    static long recover(SimulatedDisk disk) {
        TestEngine server = new TestEngine(Map.of("dir", "/data", "save", ""));
        server.open(disk).close();
        List<?> counters = (List<?>) server.call("MGET", "a", "b");
        assertEquals(counters.get(0), counters.get(1), "a transaction is there in part");
        long counter =
                counters.get(0) == null ? 0 : Long.parseLong(counters.get(0).toString());
        assertEquals(counter * PADDING.length(), server.call("STRLEN", "padding"));
        return counter;
    }

    void run() {
        start();
        try {
            transact(2);
            save();
            transact(1);
            rewrite("yes");
            transact(2);
            save();
            rewrite("no");
            switchLogOff();
            transact(1);
            switchLogOn();
            transact(2);
            until(() -> stop(Persistence.FinalSave.ALWAYS));
        } finally {
            persistence.close();
        }
    }

    private void start() {
        for (int attempt = 0; persistence == null; attempt++) {
            try {
                server = new TestEngine(Map.of("dir", "/data", "save", "", "appendfsync", policy));
                persistence = server.open(disk);
            } catch (StorageException e) {
                assertEquals(0, attempt, e::getMessage);
            }
        }
    }

    private boolean stop(Persistence.FinalSave save) {
        try {
            persistence.prepareToStop(save);
            promiseAll();
            return true;
        } catch (CommandException e) {
            return false;
        }
    }

    private void transact(int count) {
        for (int i = 0; i < count; i++) {
            until(this::tryTransaction);
        }
    }

    private boolean tryTransaction() {
        server.call("MULTI");
        server.call("INCR", "a");
        server.call("APPEND", "padding", PADDING);
        server.call("INCR", "b");
        if (!(server.call("EXEC") instanceof List<?> replies)) {
            return false;
        }
        counter = (Long) replies.get(0);
        if (logging) {
            promise = new Promise(counter, policy.equals("always") ? counter : promise.afterPowerCut);
        }
        return true;
    }

    private void save() {
        until(() -> "OK".equals(server.call("SAVE")));
    }

    private void rewrite(String preamble) {
        server.call("CONFIG", "SET", "aof-use-rdb-preamble", preamble);
        server.call("BGREWRITEAOF");
        transact(2);
        until(() -> info().contains("aof_rewrite_in_progress:0") && info().contains("aof_rewrite_scheduled:0"));
        awaitSync();
    }

    private void switchLogOff() {
        logging = false;
        assertEquals("OK", server.call("CONFIG", "SET", "appendonly", "no"));
        transact(1);
        save();
        promiseAll();
    }

    private void switchLogOn() {
        assertEquals("OK", server.call("CONFIG", "SET", "appendonly", "yes"));
        transact(1);
        awaitSync();
        logging = true;
    }

    private void awaitSync() {
        until(() -> server.call("WAITAOF", 1, 0, 50).equals(List.of(1L, 0L)));
        promiseAll();
    }

    private void promiseAll() {
        promise = new Promise(counter, counter);
    }

    private String info() {
        return server.call("INFO", "persistence").toString();
    }

    /** The test's time limit ends a wait in vain. */
    private void until(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            server.advance(60_000); // Past any wait before a retry.
            LockSupport.parkNanos(2_000_000);
            assertFalse(Thread.currentThread().isInterrupted());
        }
    }
}
