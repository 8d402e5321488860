package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code RESTORE} refuses a stream that is malformed, despite its checksum. */
class StreamRestoreTest {
    private static final int TRAILER_LENGTH = 10;

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient ours =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    /** Two nodes, a group and two consumers, without the version and checksum. Nothing in it is long enough to compress well. */
    private String sample() {
        ours.ok("CONFIG", "SET", "stream-node-max-entries", 2);
        ours.text("XADD", "sample", "1-1", "f", "a");
        ours.text("XADD", "sample", "2-1", "g", 300, "h", "");
        ours.text("XADD", "sample", "3-1", "f", "c");
        ours.ok("XGROUP", "CREATE", "sample", "G1", 0);
        ours.ok("XGROUP", "CREATE", "sample", "G2", 0);
        ours.list("XREADGROUP", "GROUP", "G1", "C1", "COUNT", 1, "STREAMS", "sample", ">");
        ours.list("XREADGROUP", "GROUP", "G1", "C2", "COUNT", 1, "STREAMS", "sample", ">");
        String payload = ours.text("DUMP", "sample");
        return payload.substring(0, payload.length() - TRAILER_LENGTH);
    }

    private static String rawId(int millis, int sequence) {
        return "\0".repeat(7) + (char) millis + "\0".repeat(7) + (char) sequence;
    }

    private void assertRefused(String payload, String cause) {
        String error = ours.error("RESTORE", "key", 0, payload);
        assertTrue(error.startsWith("ERR Bad data format") && error.contains(cause), error);
    }

    @Test
    void refusesEachInconsistencyByItsCause() {
        String value = sample();
        String counters = "\3\3\1\1\1\0\0\3";
        int lastId = value.lastIndexOf(rawId(2, 1));
        Map.of(
                        "group \"G1\" appears twice", value.replace("G2", "G1"),
                        "consumer \"C1\" appears twice", value.replace("C2", "C1"),
                        "pending entry appears twice", value.replace(rawId(2, 1), rawId(1, 1)),
                        "two owners", value.substring(0, lastId) + rawId(1, 1) + value.substring(lastId + 16),
                        "has no consumer", value.substring(0, lastId - 1) + "\0" + value.substring(lastId + 16),
                        "out of order", value.replace(rawId(3, 1), rawId(2, 0)),
                        "its length is not", value.replace(counters, "\4\3\1\1\1\0\0\4"),
                        "below its last entry", value.replace(counters, "\3\3\0\1\1\0\0\3"),
                        "ever added", value.replace(counters, "\3\3\1\1\1\0\0\2"))
                .forEach((cause, damaged) -> assertRefused(SortedSetForm.sealed(damaged), cause));
    }

    @Test
    void refusesEveryTruncation() {
        String value = sample();
        for (int length = 1; length < value.length(); length++) {
            assertRefused(SortedSetForm.sealed(value.substring(0, length)), "");
        }
    }

    @Test
    void damagedValueIsRefusedByCauseOrWorks() {
        sample();
        ours.integer("XNACK", "sample", "G2", "FAIL", "IDS", 1, "3-1", "FORCE");
        ours.text("XADD", "sample", "IDMP", "P", "R", "*", "f", "d");
        String payload = ours.text("DUMP", "sample");
        String value = payload.substring(0, payload.length() - TRAILER_LENGTH);
        Random random = new Random(21);
        for (int round = 0; round < 2000; round++) {
            StringBuilder damaged = new StringBuilder(value);
            for (int left = random.nextInt(1, 3); left > 0; left--) {
                damaged.setCharAt(
                        random.nextInt(1, value.length()), (char) random.nextInt(random.nextBoolean() ? 5 : 256));
            }
            if (ours.call("RESTORE", "key", 0, SortedSetForm.sealed(damaged.toString()), "REPLACE")
                    instanceof Resp.Failure failure) {
                assertFalse(failure.message().contains("Exception"), failure.message());
            } else {
                ours.ok("RESTORE", "again", 0, ours.text("DUMP", "key"), "REPLACE");
                assertEquals(
                        ours.list("XINFO", "STREAM", "key", "FULL"), ours.list("XINFO", "STREAM", "again", "FULL"));
                assertEquals(ours.integer("XLEN", "key"), ours.integer("XTRIM", "key", "DELREF", "MAXLEN", 0));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void peerReadsOurListpacksAroundEachBoundary(Peer peer) {
        RespClient theirs = sandbox.peer(peer, sandbox.directory(), "--sanitize-dump-payload", "yes")
                .client();
        for (int bits : new int[] {6, 7, 12, 14, 15, 23, 31, 62}) {
            for (long number = (1L << bits) - 7; number <= (1L << bits) + 1; number++) {
                ours.text("XADD", bits, "*", number, -number, "text", bits <= 14 ? "m".repeat((int) number) : "");
            }
            theirs.ok("RESTORE", bits, 0, ours.text("DUMP", bits));
            assertTrue(
                    ours.list("XREVRANGE", bits, "+", "-").equals(theirs.list("XREVRANGE", bits, "+", "-")),
                    "around 2^" + bits);
        }
    }
}
