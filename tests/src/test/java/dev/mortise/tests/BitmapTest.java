package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BitmapTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient client =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    @Test
    void anOffsetPastTheLimitCreatesNothing() {
        String error = "ERR bit offset is not an integer or out of range";
        assertEquals(error, client.error("SETBIT", "k", 1L << 32, 1));
        assertEquals(error, client.error("BITFIELD", "k", "SET", "u8", 0, 1, "SET", "u8", "#" + (1L << 61), 1));
        client.ok("CONFIG", "SET", "proto-max-bulk-len", "1mb");
        assertEquals(error, client.error("SETBIT", "k", 8 << 20, 1));
        assertEquals(0, client.integer("EXISTS", "k"));
        assertEquals(0, client.integer("SETBIT", "k", (8 << 20) - 1, 1));
    }

    @Test
    void aResultOverAStringOfItsSizeDropsTheDeadlineAndSparesACopy() {
        client.integer("SETBIT", "k", 99_999, 1);
        client.integer("COPY", "k", "copy");
        for (long expected : new long[] {99_999, 1, 99_999}) {
            client.integer("EXPIRE", "k", 1000);
            assertEquals(12_500, client.integer("BITOP", "NOT", "k", "k"));
            assertEquals(expected, client.integer("BITCOUNT", "k"));
            assertEquals(-1, client.integer("TTL", "k"));
            assertEquals(1, client.integer("BITCOUNT", "copy"));
        }
    }

    @Test
    void aWriteThatChangesNoBitIsNoChange() {
        client.integer("SETBIT", "k", 7, 1);
        client.ok("WATCH", "k");
        assertEquals(1, client.integer("SETBIT", "k", 7, 1));
        assertEquals(List.of(1L, 1L), client.list("BITFIELD", "k", "SET", "u8", 0, 1, "INCRBY", "u8", 0, 0));
        client.ok("MULTI");
        assertEquals(List.of(), client.call("EXEC"));
    }
}
