package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandlerFailureTest extends OnDisk {
    @Test
    void aWriteThatThrowsHalfwayIsLoggedAsWhatItLeft() {
        try (Mortise db = start()) {
            run(db, "C.ADD k 1");
            assertContains(
                    "ERR the 'c.crash' command failed: java.lang.IllegalStateException: a bug",
                    error(db, "C.CRASH k 10"));
            assertEquals(11L, run(db, "C.GET k"));
        }
        assertEquals(11L, run("C.GET k"));
    }

    @Test
    void aWriteThatThrowsCreatesNoKey() {
        try (Mortise db = start()) {
            error(db, "C.CRASH k 10");
            assertEquals(0L, run(db, "EXISTS k"));
        }
        assertEquals(0L, run("EXISTS k"));
    }

    @Test
    void writesStopWhenTheStateCannotBeLogged() {
        try (Mortise db = start("save", "3600 1")) {
            run(db, "C.ADD k 1");
            assertContains("MISCONF", error(db, "C.CRASH k " + (CounterModule.UNSAVABLE - 1)));
            assertContains("Writes are stopped", error(db, "SET other 1"));
            assertEquals(CounterModule.UNSAVABLE, run(db, "C.GET k"));
        }
        assertEquals(1L, run("C.GET k"));
    }

    @Test
    void withoutALogABrokenValueDoesNotReplaceTheDump() {
        try (Mortise db = start("appendonly", "no")) {
            run(db, "C.ADD k 1", "SAVE");
            assertContains("MISCONF", error(db, "C.CRASH k " + (CounterModule.UNSAVABLE - 1)));
            assertContains("Writes are stopped", error(db, "SAVE"));
        }
        assertEquals(1L, run("C.GET k"));
    }

    @Test
    void aShortReplyBecomesAnError() {
        try (Mortise db = start()) {
            assertContains("the handler wrote ", error(db, "C.SHORT"));
        }
    }

    @Test
    void aReadCommandCannotWrite() {
        try (Mortise db = start()) {
            assertContains("Registry.write", error(db, "C.SNEAK k 1"));
            assertEquals(0L, run(db, "DBSIZE"));
        }
    }

    @Test
    void badArgumentsChangeNothing() {
        try (Mortise db = start()) {
            run(db, "SET text a");
            assertEquals("ERR wrong number of arguments for 'c.add' command", error(db, "C.ADD k"));
            assertEquals("ERR value is not an integer or out of range", error(db, "C.ADD k 1.5"));
            assertContains("WRONGTYPE", error(db, "C.ADD text 1"));
            assertEquals(List.of("text"), run(db, "KEYS *"));
        }
    }

    @Test
    void aValueThatCannotBeSavedFailsTheSaveAndKeepsTheLastDump() throws IOException {
        run("SET a 1", "SAVE");
        byte[] dump = Files.readAllBytes(directory.resolve("dump.rdb"));
        try (Mortise db = start()) {
            run(db, "C.ADD k " + CounterModule.UNSAVABLE);
            assertContains("the key \"k\" of type 'counter-1' cannot be saved", error(db, "SAVE"));
        }
        assertArrayEquals(dump, Files.readAllBytes(directory.resolve("dump.rdb")));
    }
}
