package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendLogTest {
    /** A disk that can be full, or fail to sync. */
    private static final class FaultyFile extends LogFile {
        boolean full;
        boolean syncFails;
        int syncs;

        FaultyFile(Path path) throws IOException {
            super(path);
        }

        @Override
        void append(Bytes bytes) throws IOException {
            if (full) {
                throw new IOException("No space left on device");
            }
            super.append(bytes);
        }

        @Override
        void sync() throws IOException {
            if (syncFails) {
                throw new IOException("Input/output error");
            }
            syncs++;
        }
    }

    @TempDir
    Path directory;

    private final TestEngine live = new TestEngine();
    private PersistenceSettings.FsyncPolicy policy = PersistenceSettings.FsyncPolicy.EVERYSEC;
    private FaultyFile file;
    private AppendLog log;

    @BeforeEach
    void attachLog() throws IOException {
        file = new FaultyFile(directory.resolve("first"));
        log = new AppendLog(file, live.engine.lock(), () -> policy);
        live.engine.journal().attach(log);
    }

    @AfterEach
    void closeLog() {
        log.close();
    }

    private boolean set(String key) {
        live.call("SET", key, "value");
        return log.commit(log.position());
    }

    private Set<String> keysIn(String name) throws IOException {
        TestEngine restored = new TestEngine();
        new FileLoader(restored.engine).loadLogPart(directory.resolve(name));
        return restored.state().keySet();
    }

    @Test
    void aCommandIsCommittedOnlyOnceItIsInTheFile() throws IOException {
        live.call("SET", "a", 1);
        assertFalse(log.isCommitted(log.position()));
        assertTrue(log.commit(log.position()));
        assertEquals(Set.of("0/a"), keysIn("first"));
        assertEquals(0, file.syncs);
    }

    @Test
    void underAlwaysOneSyncServesAllThatWait() {
        policy = PersistenceSettings.FsyncPolicy.ALWAYS;
        live.call("SET", "a", 1);
        long first = log.position();
        live.call("SET", "b", 1);
        assertTrue(log.commit(first));
        assertTrue(log.commit(log.position()));
        assertEquals(1, file.syncs);
    }

    @Test
    void whatAFullDiskRefusedIsWrittenWhenThereIsRoom() throws IOException {
        file.full = true;
        assertFalse(set("a"));
        log.maintain();
        assertEquals("No space left on device", log.failure());
        file.full = false;
        log.maintain();
        assertNull(log.failure());
        assertEquals(Set.of("0/a"), keysIn("first"));
    }

    @Test
    void onlyARewriteRepairsAFailedSync() throws IOException {
        policy = PersistenceSettings.FsyncPolicy.ALWAYS;
        file.syncFails = true;
        assertFalse(set("a"));
        file.syncFails = false;
        log.maintain();
        assertTrue(log.needsRewrite());
        log.switchTo(new LogFile(directory.resolve("second")), live.engine::beginSnapshot)
                .close();
        assertNotNull(log.failure());
        log.baseReplaced();
        assertTrue(set("b"));
        assertEquals(Set.of("0/b"), keysIn("second"));
    }

    @Test
    void aSwitchDividesTheCommandsAtTheCutAndSyncsTheOldFile() throws IOException {
        live.call("SET", "before", 1);
        log.switchTo(new LogFile(directory.resolve("second")), live.engine::beginSnapshot)
                .close();
        assertTrue(set("after"));
        assertEquals(1, file.syncs);
        assertEquals(Set.of("0/before"), keysIn("first"));
        assertEquals(Set.of("0/after"), keysIn("second"));
    }

    @Test
    void anInterruptedCallerDoesNotBreakTheLog() {
        Thread.currentThread().interrupt();
        assertTrue(set("a"));
        assertTrue(Thread.interrupted());
        assertTrue(set("b"));
    }
}
