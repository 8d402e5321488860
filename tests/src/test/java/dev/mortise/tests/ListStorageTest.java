package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Lists keep their content through encodings, {@code DUMP} payloads and logs. */
class ListStorageTest {
    private static final Map<String, List<String>> SAMPLES = Map.of(
            "short", List.of("a", "", "7", "-70000", "\u00ff\0"),
            "long",
                    IntStream.range(0, 5000)
                            .mapToObj(i -> i % 2 == 0 ? "" + i * i : "item " + i)
                            .toList(),
            "wide", List.of("a", "w".repeat(70_000), "w".repeat(255), "z"));

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final RespClient ours =
            sandbox.connect(sandbox.embedded(Mortise.builder()).port());

    /** The elements a, b and c in each RDB form. */
    static List<String> forms() {
        return List.of(
                "\1\3\1a\1b\1c",
                "\12" + ziplist("a b c"),
                "\16\3" + ziplist("a b") + ziplist("") + ziplist("c"),
                "\22\3\2" + listpack("a b") + "\2" + listpack("") + "\1\1c");
    }

    private static String ziplist(String words) {
        return SortedSetForm.ZIPLIST.value(words).substring(1);
    }

    private static String listpack(String words) {
        return SortedSetForm.LISTPACK.value(words).substring(1);
    }

    @Test
    void loadsEachFormAndRefusesItsTruncations() {
        for (String form : forms()) {
            assertLoads(ours, form);
            IntStream.range(1, form.length()).forEach(length -> assertRefused(form.substring(0, length), ""));
            assertRefused(form + "\0", "bytes follow");
        }
    }

    @Test
    void refusesAnEmptyListAndAnUnknownNode() {
        List.of("\1\0", "\12" + ziplist(""), "\16\0", "\22\1\2" + listpack(""))
                .forEach(form -> assertRefused(form, ""));
        assertRefused("\22\1\3\1a", "unknown kind 3");
    }

    @Test
    void aDamagedPayloadIsRefusedOrGivesASoundList() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            char[] form = forms().get(random.nextInt(forms().size())).toCharArray();
            form[random.nextInt(1, form.length)] = (char) random.nextInt(random.nextBoolean() ? 8 : 256);
            if (restore(ours, new String(form)) instanceof Resp.Failure failure) {
                assertTrue(failure.message().startsWith("ERR Bad data format"), failure.message());
            } else {
                assertEquals(
                        ours.integer("LLEN", "key"),
                        ours.list("LRANGE", "key", 0, -1).size());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void payloadsMoveBothWays(Peer peer) {
        RespClient theirs = sandbox.peer(peer, sandbox.directory()).client();
        fill(theirs);
        theirs.restoreCommands().forEach(ours::ok);
        assertHoldsTheSamples(ours);

        theirs.ok("FLUSHALL");
        ours.restoreCommands().forEach(theirs::ok);
        assertHoldsTheSamples(theirs);
        forms().forEach(form -> assertLoads(theirs, form));
    }

    @ParameterizedTest
    @EnumSource
    void aPeerReplaysARewriteAndThePopsAfterIt(Peer peer) {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--aof-use-rdb-preamble", "no");
        RespClient client = server.client();
        fill(client);
        client.integer("RPUSH", "queue", 1, 2, 3, 4, 5, 6);
        client.rewriteLog();
        client.list("BLPOP", "queue", 0);
        client.list("BLMPOP", 0, 1, "queue", "RIGHT", "COUNT", 2);
        client.text("BRPOPLPUSH", "queue", "queue", 0);
        client.integer("SORT", "queue", "DESC", "STORE", "sorted");
        server.kill();

        RespClient theirs =
                sandbox.peer(peer, server.directory(), "--appendonly", "yes").client();
        assertHoldsTheSamples(theirs);
        assertEquals(List.of("4", "2", "3"), theirs.list("LRANGE", "queue", 0, -1));
        assertEquals(List.of("4", "3", "2"), theirs.list("LRANGE", "sorted", 0, -1));
    }

    @ParameterizedTest
    @CsvSource({"8, 1", "-1, 500", "-3, 2000"})
    void aListIsSmallUpToTheLimitAndAgainAtHalfOfIt(int limit, int lengthOfAnEighth) {
        ours.ok("CONFIG", "SET", "list-max-ziplist-size", limit);
        List<String> encodings = new ArrayList<>();
        for (int step = 0; step < 14; step++) {
            ours.call(
                    step < 9
                            ? new Object[] {"RPUSH", "key", "e".repeat(lengthOfAnEighth)}
                            : new Object[] {"LPOP", "key"});
            encodings.add(ours.text("OBJECT", "ENCODING", "key"));
        }
        assertEquals(List.of(8, 12), List.of(encodings.indexOf("quicklist"), encodings.lastIndexOf("quicklist")));
    }

    @Test
    void aBusyListLeavesItsRecordWithItsContentAndItsEncoding() {
        ours.integer("RPUSH", "key", "a", "b");
        long inline = ours.integer("MEMORY", "USAGE", "key");

        IntStream.range(0, 1001).forEach(turn -> ours.text("RPOPLPUSH", "key", "key"));

        assertTrue(ours.integer("MEMORY", "USAGE", "key") > inline + 100);
        assertEquals(List.of("b", "a"), ours.list("LRANGE", "key", 0, -1));
        assertEquals("listpack", ours.text("OBJECT", "ENCODING", "key"));
    }

    private static void fill(RespClient client) {
        SAMPLES.forEach((key, elements) -> client.integer(
                Stream.concat(Stream.of("RPUSH", key), elements.stream()).toArray()));
    }

    private static void assertHoldsTheSamples(RespClient client) {
        SAMPLES.forEach((key, elements) -> assertTrue(elements.equals(client.list("LRANGE", key, 0, -1)), key));
    }

    private static Object restore(RespClient client, String value) {
        return client.call("RESTORE", "key", 0, SortedSetForm.sealed(value), "REPLACE");
    }

    private static void assertLoads(RespClient client, String value) {
        assertEquals(Resp.OK, restore(client, value));
        assertEquals(List.of("a", "b", "c"), client.list("LRANGE", "key", 0, -1));
    }

    private void assertRefused(String value, String cause) {
        String error =
                assertInstanceOf(Resp.Failure.class, restore(ours, value)).message();
        assertTrue(error.startsWith("ERR Bad data format") && error.contains(cause), error);
    }
}
