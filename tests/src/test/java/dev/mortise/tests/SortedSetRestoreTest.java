package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code RESTORE} takes a sorted set in each of Redis's forms, and refuses a malformed one despite its checksum. */
class SortedSetRestoreTest {
    private static final String ENTRIES = "low -inf a -1.5 b 7 c 7 high inf";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient ours =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    @ParameterizedTest
    @EnumSource
    void loadsEachForm(SortedSetForm form) {
        assertLoads(ours, form);
    }

    @Test
    void redisAgreesOnWhatThesePayloadsHold() {
        RespClient redis = start(Peer.REDIS);
        for (SortedSetForm form : SortedSetForm.values()) {
            assertLoads(redis, form);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesMalformedEntries(SortedSetForm form) {
        assertRefused(form.payload("a 1 a 1"), "appears twice");
        assertRefused(form.payload("a 1 b 2 a 3"), "appears twice");
        assertRefused(form.payload("a 1 b nan"), "not a number");
        assertRefused(form.payload("a 1 b"), "");
        assertRefused(form.payload(""), "");
        assertRefused(SortedSetForm.sealed(form.value(ENTRIES) + "\0"), "bytes follow");
    }

    @ParameterizedTest
    @EnumSource(names = "BINARY_SCORES", mode = EnumSource.Mode.EXCLUDE)
    void refusesTextThatIsNoScore(SortedSetForm form) {
        assertRefused(form.payload("a 1f"), "not a number");
    }

    @ParameterizedTest
    @EnumSource(names = {"ZIPLIST", "LISTPACK"})
    void refusesAPackedFormThatIsOutOfOrder(SortedSetForm form) {
        assertRefused(form.payload("a 2 b 1"), "out of order");
        assertRefused(form.payload("b 1 a 1"), "out of order");
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT_SCORES", "BINARY_SCORES"})
    void sortsTheFormsThatPromiseNoOrder(SortedSetForm form) {
        ours.ok("RESTORE", "set", 0, form.payload("b 2 c 3 a 1"));

        assertEquals(List.of("a", "b", "c"), ours.list("ZRANGE", "set", 0, -1));
    }

    @ParameterizedTest
    @EnumSource
    void refusesEveryTruncation(SortedSetForm form) {
        String value = form.value(ENTRIES);
        for (int length = 1; length < value.length(); length++) {
            assertRefused(SortedSetForm.sealed(value.substring(0, length)), "");
        }
    }

    @Test
    void zeroHasNoSignBeforeOrAfterALoad() {
        ours.integer("ZADD", "set", -1, "x".repeat(65));
        ours.integer("ZADD", "set", "-0", "zero");
        ours.ok("RESTORE", "copy", 0, ours.text("DUMP", "set"));

        assertEquals("0", ours.text("ZSCORE", "set", "zero"));
        assertEquals("0", ours.text("ZSCORE", "copy", "zero"));
    }

    /** An element of a listpack ends in its own length, which takes a byte more near 2^7, 2^14 and 2^21. */
    @ParameterizedTest
    @EnumSource
    void loadsAPeersListpackAroundEachBoundaryOfLength(Peer peer) {
        RespClient theirs = start(peer, "--zset-max-listpack-value", "4mb");
        for (int boundary : new int[] {1 << 6, 1 << 7, 1 << 12, 1 << 14, 1 << 21}) {
            List<String> members = IntStream.rangeClosed(boundary - 7, boundary)
                    .mapToObj("m"::repeat)
                    .toList();
            members.forEach(member -> theirs.integer("ZADD", boundary, 1, member));
            String payload = theirs.text("DUMP", boundary);
            assertEquals(SortedSetForm.LISTPACK.value("").charAt(0), payload.charAt(0), "the type byte");

            ours.ok("RESTORE", boundary, 0, payload);
            assertTrue(members.equals(ours.list("ZRANGE", boundary, 0, -1)), "members of about " + boundary + " bytes");
        }
    }

    private RespClient start(Peer peer, Object... options) {
        return sandbox.peer(peer, sandbox.directory(), options).client();
    }

    private static void assertLoads(RespClient client, SortedSetForm form) {
        client.ok("RESTORE", form, 0, form.payload(ENTRIES));

        assertEquals(List.of(ENTRIES.split(" ")), client.list("ZRANGE", form, 0, -1, "WITHSCORES"));
        assertEquals("listpack", client.text("OBJECT", "ENCODING", form));
    }

    private void assertRefused(String payload, String cause) {
        ours.ok("SET", "key", "untouched");
        String error = ours.error("RESTORE", "key", 0, payload, "REPLACE");

        assertTrue(error.startsWith("ERR Bad data format") && error.contains(cause), error);
        assertEquals("untouched", ours.text("GET", "key"));
    }
}
