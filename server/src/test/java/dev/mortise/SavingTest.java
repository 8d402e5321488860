package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SavingTest extends OnDisk {
    @Test
    void aSavePointWritesTheDump() throws Exception {
        try (Mortise db = start("appendonly", "no", "save", "60 2")) {
            run(db, "SET a 1", "SET b 1");
            now.addAndGet(60_000);
            awaitInfo(db, "rdb_saves:1");
            assertEquals(now.get() / 1000, run(db, "LASTSAVE"));
            assertContains("rdb_changes_since_last_save:0", run(db, "INFO persistence"));
        }
    }

    @Test
    void aBackgroundSaveHoldsTheStateAtItsCommand() throws Exception {
        try (Mortise db = start("appendonly", "no")) {
            run(db, "C.ADD k 1", "BGSAVE", "C.ADD k 1", "SET later 1");
            awaitInfo(db, "rdb_saves:1");
        }
        assertEquals(List.of("k"), run("KEYS *"));
        assertEquals(1L, run("C.GET k"));
    }

    @Test
    void aLogThatHasGrownIsRewrittenAndItsOldFilesGo() throws Exception {
        try (Mortise db = start("auto-aof-rewrite-min-size", "1kb")) {
            run(db, "SET a " + "x".repeat(2000));
            awaitInfo(db, "aof_rewrites:1");
        }
        assertFalse(Files.exists(logFile("1.incr.aof")));
        assertEquals(2000L, run("STRLEN a"));
    }

    @Test
    void flushAllEmptiesTheDumpToo() throws IOException {
        try (Mortise db = start("appendonly", "no", "save", "3600 1")) {
            run(db, "SET a 1", "SAVE", "BGSAVE", "FLUSHALL", "SHUTDOWN NOSAVE");
        }
        assertEquals(0L, run("DBSIZE"));
    }

    @Test
    void closingSavesWhenThereAreSavePoints() {
        try (Mortise db = start("appendonly", "no", "save", "3600 1")) {
            run(db, "SET a 1");
        }
        assertEquals("1", run("GET a"));
    }

    @Test
    void afterAFailedBackgroundSaveWritesAreRefusedUntilARetrySucceeds() throws Exception {
        try (Mortise db = start("appendonly", "no", "save", "3600 1")) {
            run(db, "C.ADD k " + CounterModule.UNSAVABLE);
            assertEquals("ERR Errors trying to SHUTDOWN. Check logs.", error(db, "SHUTDOWN"));
            run(db, "SET a 1", "BGSAVE");
            awaitInfo(db, "rdb_last_bgsave_status:err");
            assertContains("MISCONF", error(db, "SET a 1"));
            run(db, "CONFIG SET stop-writes-on-bgsave-error no", "DEL k", "CONFIG SET stop-writes-on-bgsave-error yes");
            now.addAndGet(5000);
            awaitInfo(db, "rdb_last_bgsave_status:ok");
            assertEquals("OK", run(db, "SET a 1"));
        }
    }

    @Test
    void concurrentWritesAndRewritesLoseNothing() throws Exception {
        AtomicLong acknowledged = new AtomicLong();
        try (Mortise db = start()) {
            AtomicBoolean done = new AtomicBoolean();
            Runnable writer = () -> {
                while (!done.get()) {
                    db.call("C.ADD", "k", 1);
                    acknowledged.incrementAndGet();
                }
            };
            CompletableFuture<?> writers = CompletableFuture.allOf(Stream.generate(
                            () -> CompletableFuture.runAsync(writer, task -> new Thread(task).start()))
                    .limit(3)
                    .toArray(CompletableFuture<?>[]::new));
            for (int rewrite = 1; rewrite <= 10; rewrite++) {
                run(db, "BGREWRITEAOF");
                awaitInfo(db, "aof_rewrites:" + rewrite);
            }
            done.set(true);
            writers.join();
        }
        assertEquals(acknowledged.get(), run("C.GET k"));
    }

    @Test
    void withoutADirectoryNothingPretendsToSave() {
        try (Mortise db = Mortise.builder().set("appendonly", "no").start()) {
            assertContains("in memory only", error(db, "SAVE"));
            assertContains("no effect without a data directory", error(db, "CONFIG SET appendfsync always"));
        }
    }
}
