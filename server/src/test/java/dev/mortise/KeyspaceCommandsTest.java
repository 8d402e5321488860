package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the comparison with Redis cannot show: the passing of time, cursors, and what is Mortise's own. */
class KeyspaceCommandsTest extends WithServer {
    @Test
    void aKeyIsGoneJustAfterItsDeadline() {
        run(db, "SET k v PX 100");
        now.addAndGet(100);
        assertEquals("v", run(db, "GET k"));
        now.addAndGet(1);
        assertNull(run(db, "GET k"));
    }

    @Test
    void expiredKeysGoWithoutBeingLookedAt() throws InterruptedException {
        IntStream.range(0, 3000).forEach(i -> db.call("SET", i, "v", "PX", i % 3 == 0 ? 1_000_000 : 100));
        now.addAndGet(1000);
        awaitInfo(db, "expired_keys:2000");
        assertEquals(1000L, run(db, "DBSIZE"));
    }

    @Test
    void aScanSeesEveryLastingKeyOnceWhileOthersComeAndGo() {
        IntStream.range(0, 2000).forEach(i -> db.call("SET", "lasting" + i, "v"));
        List<Object> seen = new ArrayList<>();
        Object cursor = "0";
        int step = 0;
        do {
            List<?> reply = (List<?>) db.callText("SCAN", cursor, "MATCH", "lasting*", "COUNT", 200);
            cursor = reply.get(0);
            seen.addAll((List<?>) reply.get(1));
            for (int i = 0; i < 1000; i++) {
                db.call(step < 10 ? "INCR" : "DEL", step % 10 + ":" + i);
            }
            step++;
        } while (!cursor.equals("0"));
        assertEquals(2000, seen.size());
        assertEquals(2000, Set.copyOf(seen).size());
    }

    @Test
    void copySharesAnObjectUntilTheFirstWrite() {
        assertEquals(2L, run(db, "C.ADD a 1", "COPY a b", "OBJECT REFCOUNT a"));
        assertEquals(1L, run(db, "C.ADD b 1", "OBJECT REFCOUNT a"));
        assertEquals(1L, run(db, "C.GET a"));
    }

    @Test
    void objectDescribesAValue() {
        assertEquals("int", run(db, "SET k 12", "OBJECT ENCODING k"));
        assertEquals("embstr", run(db, "SET k text", "OBJECT ENCODING k"));
        assertEquals("raw", run(db, "APPEND k s", "OBJECT ENCODING k"));
        now.addAndGet(7000);
        assertEquals(7L, run(db, "OBJECT IDLETIME k"));
        assertEquals(0L, run(db, "GET k", "OBJECT IDLETIME k"));
        assertEquals("counter-1", run(db, "C.ADD c 1", "TYPE c"));
    }

    @Test
    void aDeclarationGivesArityKeysAndDocs() {
        List<?> info = (List<?>) ((List<?>) run(db, "COMMAND INFO c.add")).get(0);
        assertEquals(List.of("c.add", 3L, Set.of("write", "denyoom", "module"), 1L, 1L, 1L), info.subList(0, 6));
        assertEquals(List.of("a", "b"), run(db, "COMMAND GETKEYS MSET a 1 b 2"));
        assertContains("name=amount, type=integer", run(db, "COMMAND DOCS c.add"));
    }

    @Test
    void configSetChangesAllOrNothing() {
        assertContains("appendfsync", error(db, "CONFIG SET aof-use-rdb-preamble no appendfsync sometimes"));
        assertEquals(Map.of("aof-use-rdb-preamble", "yes"), run(db, "CONFIG GET aof-use*"));
    }
}
