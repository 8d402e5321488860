package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HyperLogLogTest {
    private static final String STALE = "\u0080";
    private static final String FRESH = "\0";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private RespClient embedded(Mortise.Builder builder) {
        return sandbox.connect(sandbox.embedded(builder).port());
    }

    private static void add(RespClient client, String key, int count) {
        client.integer(
                Stream.concat(Stream.of("PFADD", key), IntStream.range(0, count).boxed())
                        .toArray());
    }

    private static String cacheState(RespClient client, String key) {
        return client.text("GETRANGE", key, 15, 15);
    }

    @Test
    void theSettingDecidesWhenAValueTurnsDense() {
        RespClient client = embedded(Mortise.builder());
        add(client, "sparse", 100);
        client.ok("CONFIG", "SET", "hll-sparse-max-bytes", 100);
        add(client, "dense", 100);
        assertTrue(client.integer("STRLEN", "sparse") < 400);
        assertEquals(12_304, client.integer("STRLEN", "dense"));
        assertEquals(100, (double) client.integer("PFCOUNT", "sparse"), 2);
        assertEquals(client.integer("PFCOUNT", "sparse"), client.integer("PFCOUNT", "dense"));
    }

    /** A string that is set anew has lost what was noted of its runs, so the two keys find them in different ways. */
    @Test
    void whatIsNotedOfTheRunsFollowsEveryChange() {
        RespClient client = embedded(Mortise.builder().set("hll-sparse-max-bytes", "20000"));
        for (int round = 0; round < 300; round++) {
            for (String key : List.of("noted", "plain")) {
                client.integer(Stream.concat(
                                Stream.of("PFADD", key),
                                IntStream.range(0, round).mapToObj((round + ":%d")::formatted))
                        .toArray());
                client.integer("PFCOUNT", key);
            }
            String value = client.text("GET", "plain");
            assertEquals(value, client.text("GET", "noted"));
            client.ok("SET", "plain", value);
        }
        client.integer("APPEND", "noted", "\0");
        assertTrue(client.error("PFADD", "noted", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k")
                .startsWith("INVALIDOBJ"));
    }

    @Test
    void aRefreshedCountIsLoggedAndSparesACopy() {
        Mortise.Builder builder =
                Mortise.builder().directory(sandbox.directory()).set("save", "").port(0);
        try (Mortise server = builder.start()) {
            RespClient client = sandbox.connect(server.port());
            add(client, "k", 5000);
            client.integer("COPY", "k", "copy");
            assertEquals(5000, (double) client.integer("PFCOUNT", "k"), 100);
        }
        RespClient restarted = embedded(builder);
        assertEquals(FRESH, cacheState(restarted, "k"));
        assertEquals(STALE, cacheState(restarted, "copy"));
    }

    @Test
    void countsWhileAFailedSaveStopsWrites() throws IOException {
        Path directory = sandbox.directory();
        RespClient client = embedded(Mortise.builder().directory(directory).set("appendonly", "no"));
        add(client, "k", 3);
        Files.createDirectory(directory.resolve("dump.rdb"));
        client.call("BGSAVE");
        Await.until(
                "the save fails", () -> client.info("rdb_bgsave_in_progress").equals("0"));
        assertTrue(client.error("PFADD", "k", "more").startsWith("MISCONF"));
        assertEquals(3, client.integer("PFCOUNT", "k"));
        assertEquals(STALE, cacheState(client, "k"));

        Files.delete(directory.resolve("dump.rdb"));
        client.saveInBackground();
        assertEquals(3, client.integer("PFCOUNT", "k"));
        assertEquals(FRESH, cacheState(client, "k"));
    }

    @Test
    void aDamagedValueGivesRedissErrorAndStaysAsItIs() {
        RespClient client = embedded(Mortise.builder());
        List<String> values = new ArrayList<>();
        for (int count : new int[] {0, 3, 100, 1000, 5000}) {
            add(client, "source", count);
            values.add(client.text("GET", "source"));
        }
        RandomGenerator random = new SplittableRandom(1);
        Set<String> errors = new HashSet<>();
        for (int round = 0; round < 1500; round++) {
            String damaged = damage(values.get(random.nextInt(values.size())), random);
            client.ok("SET", "k", damaged);
            if (client.call("PFCOUNT", "k", "absent") instanceof Resp.Failure failure) {
                errors.add(failure.message());
                assertEquals(failure, client.call("PFMERGE", "absent", "k"));
                assertEquals(failure, client.call("PFMERGE", "k", "source"));
                // These two need not read all of the value, if they have nothing to change.
                assertTrue(Set.of(failure, 0L).contains(client.call("PFADD", "k", round, -round)));
                assertTrue(client.call("PFCOUNT", "k").equals(failure) || damaged.charAt(15) < 0x80);
                assertEquals(damaged, client.text("GET", "k"));
            } else {
                client.integer("PFADD", "k", round, -round);
                assertTrue(client.integer("PFCOUNT", "k") >= 0);
            }
        }
        assertEquals(0, client.integer("EXISTS", "absent"));
        assertEquals(
                Set.of(
                        "INVALIDOBJ Corrupted HLL object detected",
                        "WRONGTYPE Key is not a valid HyperLogLog string value."),
                errors);
    }

    private static String damage(String value, RandomGenerator random) {
        StringBuilder damaged = new StringBuilder(value);
        int at = random.nextInt(value.length());
        char junk = (char) random.nextInt(256);
        switch (random.nextInt(5)) {
            case 0 -> damaged.setLength(at);
            case 1 -> damaged.insert(at, junk);
            case 2 -> damaged.deleteCharAt(at);
            case 3 -> damaged.append(String.valueOf(junk).repeat(1 << random.nextInt(19)));
            default -> damaged.setCharAt(at, junk);
        }
        return damaged.toString();
    }

    @Test
    void debugCommandsAgreeWithRedis() {
        List<List<Object>> replies = new ArrayList<>();
        for (RespClient client : List.of(
                sandbox.peer(Peer.REDIS, sandbox.directory()).client(),
                sandbox.connect(sandbox.embedded(Mortise.builder()).port()))) {
            replies.add(Stream.of(
                            "PFDEBUG GETREG h",
                            "PFADD h a b c",
                            "PFDEBUG ENCODING h",
                            "PFDEBUG TODENSE h",
                            "PFDEBUG TODENSE h",
                            "PFDEBUG GETREG h",
                            "PFDEBUG other h",
                            "GET h")
                    .map(command -> client.call((Object[]) command.split(" ")))
                    .toList());
        }
        assertEquals(replies.get(0), replies.get(1));
    }
}
