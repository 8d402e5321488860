package dev.mortise;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends OnDisk {
    private static final String SET_B = "*3\r\n$3\r\nSET\r\n$1\r\nb\r\n$1\r\n2\r\n";
    private static final String MULTI = "*1\r\n$5\r\nMULTI\r\n";

    private Path dump() {
        return directory.resolve("dump.rdb");
    }

    private void writeLoneDump() {
        try (Mortise db = start("appendonly", "no")) {
            run(db, "SET a 1", "SAVE");
        }
    }

    @Test
    void aLoneDumpIsLoadedWithTheLogOnAndThenIsInTheLog() throws IOException {
        writeLoneDump();
        assertEquals("1", run("GET a"));
        assertEquals("1", run("GET a"));
        Files.delete(dump());
        assertEquals("1", run("GET a"));
    }

    @Test
    void aLogIsNeverIgnored() throws IOException {
        run("SET a 1");
        assertRefusedUntouched("would ignore the log", "appendonly", "no");
        Files.delete(logFile("manifest"));
        assertRefusedUntouched("but no appendonly.aof.manifest");
    }

    @Test
    void aFileThatTheManifestLacksOrNamesInVainStopsTheStart() throws IOException {
        run("SET a 1");
        Files.move(logFile("1.incr.aof"), logFile("2.incr.aof"));
        assertRefusedUntouched("does not list it");
        Files.delete(logFile("2.incr.aof"));
        assertRefusedUntouched("is missing");
    }

    @Test
    void aCrashWhileTheLogIsCreatedLosesNothing() throws IOException {
        writeLoneDump();
        run("PING");
        Files.delete(logFile("manifest"));
        Files.createFile(directory.resolve("appendonlydir/mortise.unsettled"));
        assertEquals("1", run("GET a"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"#M1 0000", "*3\r\n$3\r\nSE", "\0\0\0\0", "*3\r\n\0\0\0", MULTI + SET_B})
    void aTornTailIsSetAsideAndLaterWritesAreKept(String tail) throws IOException {
        run("SET a 1");
        Files.writeString(logFile("1.incr.aof"), tail, APPEND);
        run("SET c 3");
        assertEquals(Arrays.asList("1", null, "3"), run("MGET a b c"));
        assertEquals(tail, Files.readString(logFile("1.incr.aof.torn-1")));
    }

    @Test
    void aWholeTransactionIsReplayed() throws IOException {
        run("SET a 1");
        Files.writeString(logFile("1.incr.aof"), MULTI + SET_B + "*1\r\n$4\r\nEXEC\r\n", APPEND);
        assertEquals("2", run("GET b"));
    }

    @Test
    void aChangedByteStopsTheStartWithFileAndOffset() throws IOException {
        run("SET a hello", "SET b world");
        Files.writeString(
                logFile("1.incr.aof"), Files.readString(logFile("1.incr.aof")).replace("hello", "jello"));
        assertRefusedUntouched("appendonly.aof.1.incr.aof at offset 0: the checksum");
    }

    @ParameterizedTest
    @CsvSource({"yes, 2.base.rdb", "no, 2.base.aof"})
    void aBaseThatIsCutShortStopsTheStart(String preamble, String base) throws Exception {
        try (Mortise db = start("aof-use-rdb-preamble", preamble)) {
            run(db, "C.ADD k 1", "BGREWRITEAOF");
            awaitInfo(db, "aof_rewrites:1");
        }
        byte[] bytes = Files.readAllBytes(logFile(base));
        Files.write(logFile(base), Arrays.copyOf(bytes, bytes.length - 3));
        assertRefusedUntouched(base);
        Files.write(logFile(base), new byte[0]);
        assertRefusedUntouched(base);
    }

    @Test
    void keysBeyondTheConfiguredDatabasesStopTheStart() throws IOException {
        run("SELECT 9", "SET a 1");
        assertRefusedUntouched("DB index is out of range", "databases", "4");
    }

    @Test
    void aBackupBesideTheLogStopsTheStart(@TempDir Path elsewhere) throws IOException {
        run("SET a 1", "SAVE");
        Files.copy(dump(), elsewhere.resolve("backup"));
        run("SET a 2", "SAVE");
        Files.copy(elsewhere.resolve("backup"), dump(), REPLACE_EXISTING);
        assertRefusedUntouched("To start from the dump, move that directory away");
        Files.move(directory.resolve("appendonlydir"), elsewhere.resolve("log"));
        assertEquals("1", run("GET a"));
    }

    @Test
    void aLogThatHasLostWhatTheDumpHoldsStopsTheStart() throws IOException {
        run("SET a 1", "WAITAOF 1 0 0", "SAVE");
        Files.write(logFile("1.incr.aof"), new byte[0]);
        assertRefusedUntouched("were on disk at the last save");
    }

    @Test
    void backupsWithoutAChecksumAreToldApart() throws IOException {
        String withoutChecksum = "REDIS0009\0\1k\1%s\u00ff" + "\0".repeat(Long.BYTES);
        Files.writeString(dump(), withoutChecksum.formatted("A"), ISO_8859_1);
        assertEquals("A", run("GET k"));
        Files.writeString(dump(), withoutChecksum.formatted("B"), ISO_8859_1);
        assertRefusedUntouched("To start from the dump");
    }

    @Test
    void aBackupPutInWhileRunningIsNotOverwritten() throws IOException {
        try (Mortise db = start("appendonly", "no")) {
            Files.writeString(dump(), "a backup");
            run(db, "SAVE");
        }
        assertEquals("a backup", Files.readString(directory.resolve("dump.rdb.kept-1")));
    }

    @Test
    void inAPeersDirectoryTheLogWinsAndTheDumpIsKept() throws IOException {
        writeLoneDump();
        Files.createDirectory(directory.resolve("appendonlydir"));
        Files.writeString(logFile("manifest"), "file appendonly.aof.1.incr.aof seq 1 type i\n");
        Files.writeString(logFile("1.incr.aof"), SET_B);
        assertEquals(List.of("b"), run("KEYS *"));
        assertTrue(Files.exists(directory.resolve("dump.rdb.kept-1")));
    }

    @Test
    void aSingleFileLogIsCarriedOver() throws IOException {
        Files.writeString(directory.resolve("appendonly.aof"), SET_B);
        run("PING");
        assertEquals("2", run("GET b"));
        Files.move(directory.resolve("appendonly.aof.kept-1"), directory.resolve("appendonly.aof"));
        assertRefusedUntouched("there are two logs");
    }

    @Test
    void aSecondServerOnTheDirectoryRefuses() throws IOException {
        try (Mortise first = start()) {
            assertContains(
                    "is in use",
                    assertThrows(StartupException.class, this::start).getMessage());
            assertEquals("OK", run(first, "SET a 1"));
        }
        assertEquals("1", run("GET a"));
    }

    @Test
    void nothingExpiresDuringAReplay() {
        run("SET saved 1 PX 10", "PERSIST saved", "SET gone 1 PX 10", "APPEND gone 2");
        now.addAndGet(1000);
        assertEquals(Arrays.asList("1", null), run("MGET saved gone"));
    }
}
