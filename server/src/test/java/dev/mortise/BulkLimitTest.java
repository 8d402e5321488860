package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code proto-max-bulk-len} as the limit of strings. */
class BulkLimitTest extends OnDisk {
    private static final int MEGABYTE = 1 << 20;
    private static final String TOO_LONG = "ERR string exceeds maximum allowed size (proto-max-bulk-len)";

    @Test
    void aStringGrowsUpToTheLimitAndNoFurther() {
        try (Mortise db = start("proto-max-bulk-len", "1mb")) {
            assertEquals(TOO_LONG, error(db, "SETRANGE k " + MEGABYTE + " x"));
            assertEquals(0L, run(db, "EXISTS k"));
            assertEquals((long) MEGABYTE, run(db, "SETRANGE k " + (MEGABYTE - 2) + " x", "APPEND k y"));
            assertEquals(TOO_LONG, error(db, "APPEND k z"));
            assertEquals(MEGABYTE + 1L, run(db, "CONFIG SET proto-max-bulk-len 2mb", "APPEND k z"));
        }
    }

    @Test
    void theLimitBoundsTheTableOfLcs() {
        try (Mortise db = start("proto-max-bulk-len", "1mb")) {
            assertEquals(511L, run(db, "SETRANGE k 510 x", "LCS k k LEN"));
            run(db, "APPEND k y");
            assertContains("exceeds proto-max-bulk-len", error(db, "LCS k k LEN"));
        }
    }

    @Test
    void aLogReplaysUnderALowerLimit() {
        run("SET k " + "x".repeat(2 * MEGABYTE), "APPEND k y", "SETRANGE k " + 3 * MEGABYTE + " z");
        try (Mortise db = start("proto-max-bulk-len", "1mb")) {
            assertEquals(3 * MEGABYTE + 1L, run(db, "STRLEN k"));
            assertEquals(TOO_LONG, error(db, "APPEND k z"));
        }
    }

    @Test
    void aLimitThatCannotBeKeptIsRefused() throws IOException {
        try (Mortise db = start()) {
            for (String limit : List.of("1048575", "1073741825", "10gb")) {
                assertContains("between 1048576 and 1073741824", error(db, "CONFIG SET proto-max-bulk-len " + limit));
            }
            assertEquals(Map.of("proto-max-bulk-len", "536870912"), run(db, "CONFIG GET proto-max-bulk-len"));
        }
        assertRefusedUntouched("between 1048576 and 1073741824", "proto-max-bulk-len", "10gb");
    }
}
