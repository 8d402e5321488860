package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.persistence.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendLogTest {
    private static final Path FIRST = Path.of("/first");
    private static final Path SECOND = Path.of("/second");

    private final SimulatedDisk disk = new SimulatedDisk();
    private final TestEngine live = new TestEngine();
    private PersistenceSettings.FsyncPolicy policy = PersistenceSettings.FsyncPolicy.EVERYSEC;
    private AppendLog log;
    private int syncs;
    private String failingStep = "";

    @BeforeEach
    void attachLog() throws IOException {
        log = new AppendLog(new LogFile(disk, FIRST), 0, live.engine.lock(), () -> policy);
        live.engine.journal().attach(log);
        disk.failWhen(step -> {
            syncs += step.startsWith("sync") ? 1 : 0;
            return step.equals(failingStep);
        });
    }

    @AfterEach
    void closeLog() {
        log.close();
    }

    private boolean set(String key) {
        live.call("SET", key, "value");
        return log.commit(log.position());
    }

    private Set<String> keysIn(Path file) throws IOException {
        TestEngine restored = new TestEngine();
        assertNull(new FileLoader(restored.engine, disk).loadSingleFileLog(file));
        return restored.state().keySet();
    }

    @Test
    void aCommandIsCommittedOnlyOnceItIsInTheFile() throws IOException {
        live.call("SET", "a", 1);
        assertFalse(log.isCommitted(log.position()));
        assertTrue(log.commit(log.position()));
        assertEquals(Set.of("0/a"), keysIn(FIRST));
        assertEquals(0, syncs);
    }

    @Test
    void underAlwaysOneSyncServesAllThatWait() {
        policy = PersistenceSettings.FsyncPolicy.ALWAYS;
        live.call("SET", "a", 1);
        long first = log.position();
        live.call("SET", "b", 1);
        assertTrue(log.commit(first));
        assertTrue(log.commit(log.position()));
        assertEquals(1, syncs);
    }

    @Test
    void whatAFullDiskRefusedIsWrittenWhenThereIsRoom() throws IOException {
        failingStep = "write first";
        assertFalse(set("a"));
        log.maintain(false);
        assertEquals("No space left on device", log.failure());
        failingStep = "";
        log.maintain(false);
        assertNull(log.failure());
        assertEquals(Set.of("0/a"), keysIn(FIRST));
    }

    @Test
    void onlyARewriteRepairsAFailedSync() throws IOException {
        policy = PersistenceSettings.FsyncPolicy.ALWAYS;
        failingStep = "sync first";
        assertFalse(set("a"));
        failingStep = "";
        log.maintain(false);
        assertTrue(log.needsRewrite());
        log.switchTo(new LogFile(disk, SECOND), live.engine::beginSnapshot).close();
        assertNotNull(log.failure());
        log.baseReplaced();
        assertTrue(set("b"));
        assertEquals(Set.of("0/b"), keysIn(SECOND));
    }

    @Test
    void aSwitchDividesTheCommandsAtTheCutAndSyncsTheOldFile() throws IOException {
        live.call("SET", "before", 1);
        log.switchTo(new LogFile(disk, SECOND), live.engine::beginSnapshot).close();
        assertTrue(set("after"));
        assertEquals(1, syncs);
        assertEquals(Set.of("0/before"), keysIn(FIRST));
        assertEquals(Set.of("0/after"), keysIn(SECOND));
    }

    @Test
    void anInterruptedCallerDoesNotBreakTheLog(@TempDir Path directory) throws IOException {
        log = new AppendLog(new LogFile(Disk.system(), directory.resolve("log")), 0, live.engine.lock(), () -> policy);
        live.engine.journal().attach(log);
        Thread.currentThread().interrupt();
        assertTrue(set("a"));
        assertTrue(Thread.interrupted());
        assertTrue(set("b"));
    }
}
