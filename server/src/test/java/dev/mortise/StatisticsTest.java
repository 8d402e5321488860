package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.CommandException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code INFO}, {@code CONFIG RESETSTAT} and {@code MEMORY USAGE}. */
class StatisticsTest extends WithServer {
    @Test
    void aCrashedHandlerIsAFailedCall() {
        error(db, "C.CRASH k 1");
        assertTrue(field("cmdstat_c.crash")
                .matches("calls=1,usec=\\d+,usec_per_call=\\d+\\.\\d\\d,rejected_calls=0,failed_calls=1"));
        assertEquals("count=1", field("errorstat_ERR"));
    }

    @Test
    void aRefusedWriteIsARejectedCall() {
        run(db, "C.ADD k 1");
        error(db, "C.CRASH k " + (CounterModule.UNSAVABLE - 1));
        error(db, "SET k v");
        assertEquals("calls=0,usec=0,usec_per_call=0.00,rejected_calls=1,failed_calls=0", field("cmdstat_set"));
        assertEquals("count=2", field("errorstat_MISCONF"));
        assertEquals("2", field("total_error_replies"));
    }

    @Test
    void replayedCommandsAreNotCounted() {
        run(db, "SET k v");
        db.close();
        db = start();
        assertEquals("# Commandstats\r\n", run(db, "INFO commandstats"));
        assertEquals("1", field("total_commands_processed"));
    }

    @Test
    void commandstatsIsShownOnlyOnRequest() {
        for (String command : List.of("INFO", "INFO default")) {
            assertContains("# Errorstats", run(db, command));
            assertFalse(run(db, command).toString().contains("# Commandstats"));
        }
        for (String sections : List.of("all", "everything", "default COMMANDSTATS")) {
            assertContains("# Commandstats", run(db, "INFO " + sections));
            assertContains("# Keyspace", run(db, "INFO " + sections));
        }
    }

    @Test
    void errorCodesAreBounded() {
        db.close();
        db = Mortise.builder()
                .module(registry -> registry.command("FAIL").string("code").run(call -> {
                    throw new CommandException(call.args().nextString() + " as asked");
                }))
                .start();
        error(db, "FAIL " + "X".repeat(1000));
        for (int i = 0; i < 200; i++) {
            error(db, "FAIL E" + (char) ('A' + i / 26) + (char) ('A' + i % 26));
        }
        error(db, "FAIL EAA");
        assertEquals("count=1", field("errorstat_ERR"));
        assertEquals("count=2", field("errorstat_EAA"));
        assertEquals("count=73", field("errorstat_ERRORSTATS_OVERFLOW"));
        assertEquals("202", field("total_error_replies"));
    }

    @Test
    void resetClearsEveryCounter() throws InterruptedException {
        run(db, "SET k v PX 1", "GET k");
        now.addAndGet(2);
        run(db, "GET k", "SAVE", "BGREWRITEAOF");
        awaitInfo(db, "aof_rewrites:1");
        error(db, "GET");
        List<String> counters = List.of(
                "expired_keys", "keyspace_hits", "keyspace_misses", "total_error_replies", "rdb_saves", "aof_rewrites");
        counters.forEach(counter -> assertEquals("1", field(counter), counter));

        run(db, "CONFIG RESETSTAT");

        assertEquals("1", field("total_commands_processed"));
        counters.forEach(counter -> assertEquals("0", field(counter), counter));
        assertEquals("# Errorstats\r\n", run(db, "INFO errorstats"));
        assertFalse(run(db, "INFO commandstats").toString().contains("cmdstat_get"));
    }

    @Test
    void keyspaceHasALineForEachDatabaseInUse() {
        run(db, "SET a v", "SET b v EX 5", "SELECT 9", "SET c v");
        assertEquals(
                "# Keyspace\r\ndb0:keys=2,expires=1,avg_ttl=5000,subexpiry=0\r\ndb9:keys=1,expires=0,avg_ttl=0,subexpiry=0\r\n",
                run(db, "INFO keyspace"));
    }

    @Test
    void thePeakOutlastsTheDataThoughNobodyLooked() {
        run(db, "SETRANGE k 3145727 x", "DEL k", "CONFIG RESETSTAT");
        assertEquals("3.00M", field("used_memory_peak_human"));
        assertTrue(Long.parseLong(field("used_memory")) < 1024);
        run(db, "SET k v", "FLUSHALL");
        assertEquals("0B", field("used_memory_human"));
    }

    @Test
    void usedMemoryFollowsTheKeys() {
        double usage = 0;
        for (int i = 0; i < 1000; i++) {
            db.call("SET", i, "x".repeat(20 * i));
            usage += (Long) run(db, "MEMORY USAGE " + i);
        }
        assertEquals(usage, Double.parseDouble(field("used_memory")), usage / 20);
        assertEquals(field("used_memory"), field("used_memory_peak"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void residentMemoryCoversTheData() {
        run(db, "SETRANGE k 3145727 x");
        assertTrue(Long.parseLong(field("used_memory_rss")) > Long.parseLong(field("used_memory")));
    }

    @Test
    void usageCountsTheKeyTheDeadlineAndTheValue() {
        long least = (Long) run(db, "SET k v", "MEMORY USAGE k");
        assertEquals(least + 2, run(db, "SET key v", "MEMORY USAGE key SAMPLES 0"));
        assertEquals(least + 3, run(db, "SET k four", "MEMORY USAGE k"));
        assertEquals(least + 8, run(db, "SET k v EX 1", "MEMORY USAGE k"));
        assertEquals(least + 3 + 24, run(db, "C.ADD c 1", "MEMORY USAGE c"), "a handle and the type's estimate");
        now.addAndGet(2000);
        assertNull(run(db, "MEMORY USAGE k"));
        assertEquals(2L, run(db, "MEMORY USAGE c", "OBJECT IDLETIME c"));
    }

    private String field(String name) {
        return run(db, "INFO all")
                .toString()
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findAny()
                .orElseThrow();
    }
}
