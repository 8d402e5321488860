package dev.mortise;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.mortise.api.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest extends WithServer {
    @Test
    void runsTheQueueAndGoesOnAfterAnError() {
        List<?> replies = (List<?>) run(db, "MULTI", "SET a x", "INCR a", "APPEND a y", "EXEC");
        assertEquals("OK", replies.get(0));
        assertInstanceOf(CommandException.class, replies.get(1));
        assertEquals(2L, replies.get(2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SET a 2", "DEL a", "PEXPIRE a 99", "RENAME a b", "FLUSHALL", "FLUSHDB", "SWAPDB 0 1", "MOVE a 1"
            })
    void changeOfAWatchedKeyCancelsIt(String change) {
        run(db, "SET a 1", "WATCH a", "MULTI", "SET done 1");
        run(db.newClient(), change);
        assertNull(run(db, "EXEC"));
        assertEquals(0L, run(db, "EXISTS done"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET a", "SET a 2 NX", "SET b 1", "DEL absent", "SWAPDB 1 2"})
    void otherCommandsDoNot(String command) {
        run(db, "SET a 1", "WATCH a absent", "MULTI", "GET a");
        run(db.newClient(), command);
        assertEquals(List.of("1"), run(db, "EXEC"));
    }

    @Test
    void expiryIsAChangeOnlyAfterTheWatch() {
        run(db, "SET a 1 PX 10", "SET b 1 PX 30");
        now.addAndGet(20);
        assertEquals(List.of(), run(db, "WATCH a", "MULTI", "EXEC"));
        run(db, "WATCH b", "MULTI");
        now.addAndGet(20);
        assertNull(run(db, "EXEC"));
    }

    @Test
    void timeStandsStill() {
        Mortise.Builder ticking = Mortise.builder().clock(() -> Instant.ofEpochMilli(now.addAndGet(1000)));
        try (Mortise other = ticking.start()) {
            assertEquals(List.of("OK", 5L, "1"), run(other, "MULTI", "SET a 1 PX 5", "PTTL a", "GET a", "EXEC"));
        }
    }

    @Test
    void threadsOfOneClientHaveTheirOwn() {
        run(db, "MULTI", "SET a queued");
        assertEquals(
                "OK", CompletableFuture.supplyAsync(() -> run(db, "SET b now")).join());
        assertEquals(List.of("OK"), run(db, "EXEC"));
    }

    @Test
    void everyCutOfTheLogHasAllOfItOrNothing() throws IOException {
        run(db, "SET before 1", "MULTI", "SET a 1", "SELECT 1", "SET b " + "x".repeat(1_100_000), "SET c 1", "EXEC");
        db.close();
        byte[] whole = Files.readAllBytes(logFile("1.incr.aof"));
        byte[] log = Arrays.copyOf(whole, new String(whole, ISO_8859_1).lastIndexOf("#M1 00000000"));
        assertContains("MULTI", new String(log, 0, 300, ISO_8859_1));
        for (int length : new int[] {300, log.length / 2, log.length - 30, log.length - 1, log.length}) {
            Files.write(logFile("1.incr.aof"), Arrays.copyOf(log, length));
            long each = length == log.length ? 1 : 0;
            assertEquals(List.of(1 + each, "OK", 2 * each), run("MULTI", "DBSIZE", "SELECT 1", "DBSIZE", "EXEC"));
        }
    }

    @Test
    void saveThatItStartsHasAllOfIt() throws InterruptedException, IOException {
        assertEquals(
                List.of("OK", "Background saving scheduled", "OK"),
                run(db, "MULTI", "SET a 1", "BGSAVE", "SET b 1", "EXEC"));
        awaitInfo(db, "rdb_saves:1");
        Path backup = Files.createDirectory(directory.resolve("backup"));
        Files.copy(directory.resolve("dump.rdb"), backup.resolve("dump.rdb"));
        try (Mortise restored = Mortise.builder().directory(backup).start()) {
            assertEquals(2L, run(restored, "DBSIZE"));
        }
    }
}
