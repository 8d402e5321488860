package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Durability;
import dev.mortise.engine.LateReply;
import dev.mortise.engine.ObjectReplies;
import dev.mortise.engine.Session;
import dev.mortise.engine.Transaction;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FullDiskTest {
    private static final Path INCREMENT = Path.of("/data/appendonlydir/appendonly.aof.1.incr.aof");

    private final SimulatedDisk disk = new SimulatedDisk();
    private final TestEngine server = new TestEngine(Map.of("dir", "/data", "save", ""));

    @AutoClose
    final Persistence persistence = server.open(disk);

    private String error(Object... words) {
        return assertInstanceOf(CommandException.class, server.call(words)).getMessage();
    }

    private static Set<String> keysOn(SimulatedDisk disk) {
        TestEngine restarted = new TestEngine(Map.of("dir", "/data"));
        restarted.open(disk).close();
        return restarted.state().keySet();
    }

    @Test
    void writesGetAnErrorReadsGoOnAndItRecoversWhenThereIsRoom() throws InterruptedException {
        server.call("SET", "early", 1);
        disk.failWhen(step -> step.startsWith("write"));
        assertEquals(Durability.OUTCOME_UNKNOWN, error("SET", "doubtful", 1));
        assertEquals("MISCONF Errors writing to the AOF file: No space left on device", error("SET", "refused", 1));
        assertTrue(error("SAVE").contains("No space left on device"));
        assertEquals(Bytes.of(1), server.call("GET", "early"));
        assertTrue(server.call("INFO").toString().contains("aof_last_write_status:err"));
        assertEquals(Set.of("0/early"), keysOn(disk.afterCrash()));

        disk.failWhen(step -> false);
        while (!"OK".equals(server.call("SET", "late", 1))) {
            Thread.sleep(5);
        }
        assertEquals(Set.of("0/early", "0/doubtful", "0/late"), keysOn(disk.afterCrash()));
    }

    @Test
    void turningTheLogOffLetsWritesGoOnAndKeepsItsFilesUntilASaveSucceeds() {
        server.call("SET", "early", 1);
        disk.failWhen(step -> step.startsWith("write"));
        error("SET", "doubtful", 1);
        server.call("CONFIG", "SET", "appendonly", "no");
        assertEquals("OK", server.call("SET", "late", 1));
        assertEquals(Set.of("0/early"), keysOn(disk.afterCrash()));
    }

    @Test
    void aSectorOfZerosIsATornWriteOnlyWhereNothingHadBeenSynced() throws IOException {
        server.call("CONFIG", "SET", "appendfsync", "no");
        server.call("SET", "first", 1);
        server.call("SET", "holed", "x".repeat(2000));
        server.call("SET", "behind", 1);
        assertEquals(Set.of("0/first"), keysOn(withHole()));

        server.call("WAITAOF", 1, 0, 0);
        server.call("SET", "witness", 1);
        String refusal =
                assertThrows(StorageException.class, () -> keysOn(withHole())).getMessage();
        assertTrue(refusal.contains("They write to \"holed\""), refusal);
    }

    @Test
    void zerosInAValueDoNotExcuseAChangedByte() throws IOException {
        server.call("SET", "bitmap", new byte[2000]);
        SimulatedDisk copy = disk.afterCrash();
        copy.openToWrite(INCREMENT).write(110, new byte[] {1}, 0, 1);
        assertThrows(StorageException.class, () -> keysOn(copy));
    }

    @Test
    void aServerThatDiedOnAFullDiskStartsOnIt() {
        server.call("SET", "early", 1);
        disk.failWhen(step -> step.startsWith("write"));
        error("SET", "doubtful", "x".repeat(5000));
        SimulatedDisk full = disk.afterCrash();
        full.failWhen(step -> step.startsWith("write"));
        assertEquals(Set.of("0/early"), keysOn(full));
    }

    @Test
    void aWaitForTheLogEndsWhenTheLogIsTurnedOff() {
        server.call("SET", "early", 1);
        disk.failWhen(step -> step.startsWith("sync"));
        Session other = server.engine.openSession();
        CompletableFuture<LateReply> reply = other.execute(
                        new Transaction(other), Request.of("WAITAOF", 1, 0, 0), new ObjectReplies())
                .laterReply();
        server.call("CONFIG", "SET", "appendonly", "no");
        assertEquals(List.of(0L, 0L), ((ObjectReplies) reply.join().reply()).result());
    }

    private SimulatedDisk withHole() throws IOException {
        SimulatedDisk copy = disk.afterCrash();
        copy.openToWrite(INCREMENT).write(1024, new byte[512], 0, 512);
        return copy;
    }
}
