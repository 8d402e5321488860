package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** {@code CONFIG SET appendonly} and {@code WAITAOF}. */
class LogSwitchTest extends OnDisk {
    @Test
    void aLogThatIsTurnedOnHasTheEarlierAndTheLaterWrites() {
        try (Mortise db = start("appendonly", "no")) {
            assertContains("appendonly is disabled", error(db, "WAITAOF 1 0 0"));
            assertEquals(List.of(0L, 0L), run(db, "WAITAOF 0 0 0"));
            assertEquals(List.of(1L, 0L), run(db, "SET a 1", "CONFIG SET appendonly yes", "SET b 2", "WAITAOF 1 0 0"));
            run(db, "SET c 3");
        }
        assertEquals(List.of("1", "2", "3"), run("MGET a b c"));
    }

    @Test
    void aLogThatIsTurnedOffGivesWayToADump() {
        try (Mortise db = start()) {
            run(db, "SET a 1", "CONFIG SET appendonly no");
        }
        assertFalse(Files.exists(directory.resolve("appendonlydir")));
        try (Mortise db = start("appendonly", "no")) {
            assertEquals("1", run(db, "GET a"));
        }
    }

    @Test
    void quickSwitchesLoseNothing() {
        try (Mortise db = start()) {
            Random random = new Random(1);
            for (int i = 0; i < 200; i++) {
                run(db, "CONFIG SET appendonly " + (i % 2 == 0 ? "no" : "yes"), "INCR n");
                LockSupport.parkNanos(random.nextInt(4) * 1_000_000L);
            }
        }
        assertEquals("200", run("GET n"));
    }

    @Test
    void aWaitForReplicasEndsWithItsTimeAndATransactionDoesNotWait() {
        try (Mortise db = start("appendfsync", "no")) {
            assertEquals(List.of(1L, 0L), run(db, "SET a 1", "WAITAOF 1 0 0", "WAITAOF 1 1 5"));
            assertEquals(List.of("OK", List.of(0L, 0L)), run(db, "MULTI", "SET a 2", "WAITAOF 1 1 0", "EXEC"));
            assertContains("between 0 and 1", error(db, "WAITAOF 2 0 0"));
        }
    }
}
