package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** The sizes are those of a new result, and of a reused one that was inline or an object. */
    @ParameterizedTest
    @ValueSource(ints = {256, 257, 1500, 20_000})
    void anyKeyMayBeSourceAndDestination(int length) {
        RandomGenerator random = new SplittableRandom(length);
        String[] model = new String[3];
        Arrays.fill(model, "");
        for (int step = 0; step < 80; step++) {
            int target = random.nextInt(model.length);
            int left = random.nextInt(model.length);
            int right = random.nextInt(model.length);
            switch (model[left].isEmpty() ? 0 : random.nextInt(5)) {
                case 0 -> {
                    model[target] =
                            Long.toString(random.nextLong(), 36).repeat(length).substring(0, length - step % 2);
                    client.ok("SET", target, model[target]);
                }
                case 1 -> {
                    client.call("COPY", left, target, "REPLACE");
                    model[target] = model[left];
                }
                default -> {
                    model[target] = xor(model[left], model[right]);
                    assertEquals(model[target].length(), client.integer("BITOP", "XOR", target, left, right));
                }
            }
            for (int key = 0; key < model.length; key++) {
                assertEquals(model[key], client.text("GETRANGE", key, 0, -1));
            }
        }
    }

    private static String xor(String left, String right) {
        char[] result = Arrays.copyOf(left.toCharArray(), Math.max(left.length(), right.length()));
        for (int i = 0; i < right.length(); i++) {
            result[i] = (char) (result[i] ^ right.charAt(i));
        }
        return new String(result);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 1000, 100_000})
    void aResultNeedsNoPermissionToReadItsKey(int length) {
        client.integer("SETRANGE", "in", length - 1, "x");
        client.integer("RPUSH", "out", "of another type");
        client.ok("ACL", "SETUSER", "writer", "on", ">secret", "+@all", "%R~in", "%W~out");
        client.ok("AUTH", "writer", "secret");
        assertEquals(length, client.integer("BITOP", "NOT", "out", "in"));
        assertEquals(length, client.integer("BITOP", "NOT", "out", "in"));
        assertEquals(List.of(), client.list("ACL", "LOG"));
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
