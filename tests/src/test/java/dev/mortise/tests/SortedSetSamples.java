package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.mortise.tests.support.RespClient;
import dev.mortise.types.geo.Geohash;
import dev.mortise.types.geo.Point;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Sorted sets of both encodings with all that is hard to save, and a record of what a server must then hold. */
final class SortedSetSamples {
    private static final String PACKED = "listpack";
    private static final String TREE = "skiplist";
    private static final long DEADLINE =
            Instant.parse("2200-01-01T00:00:00.123Z").toEpochMilli();
    private static final List<String> ODD_MEMBERS = List.of(
            "",
            "0",
            "007",
            "-0",
            "127",
            "-4096",
            "32768",
            "-8388609",
            "9223372036854775807",
            "\r\n\0\u00ff",
            "x".repeat(64));
    private static final List<Double> ODD_SCORES = List.of(
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            Double.MIN_VALUE,
            0.0,
            0.1,
            -1.0,
            1e22,
            0x1p53,
            0x1p63);

    private record Sample(Map<String, Double> scores, String encoding, long deadline) {}

    private final Map<String, Sample> samples = new HashMap<>();
    private final List<String> maps = new ArrayList<>();
    private final Random random = new Random(1);

    Set<String> keys() {
        return samples.keySet();
    }

    void add(RespClient client, String prefix) {
        addSet(client, prefix + "one", Map.of("only", 1.5), PACKED);
        addSet(client, prefix + "fullest packed", scores(128), PACKED);
        addSet(client, prefix + "smallest tree", scores(129), TREE);
        addSet(client, prefix + "long member", Map.of("y".repeat(65), 1.0), TREE);
        addSet(client, prefix + "huge member", Map.of(noise(20_000), 1.0, "z".repeat(20_000), 1.0), TREE);
        for (int size : new int[] {50, 3000}) {
            String encoding = size > 128 ? TREE : PACKED;
            addSet(client, prefix + "changed" + size, scores(size), encoding);
            change(client, prefix + "changed" + size);
            addPlaces(client, prefix + "places" + size, size, encoding);
        }
    }

    void assertHeldBy(RespClient client) {
        samples.forEach((key, sample) -> {
            List<?> reply = client.list("ZRANGE", key, 0, -1, "WITHSCORES");
            List<Map.Entry<String, Double>> held = new ArrayList<>();
            for (int i = 0; i < reply.size(); i += 2) {
                held.add(Map.entry(
                        (String) reply.get(i),
                        Double.valueOf(reply.get(i + 1).toString().replace("inf", "Infinity"))));
            }
            assertIterableEquals(inOrder(sample.scores), held, key);
            assertEquals(
                    held.size() - 1, client.integer("ZRANK", key, held.getLast().getKey()), key);
            assertEquals(sample.encoding, client.text("OBJECT", "ENCODING", key), key);
            assertEquals(sample.deadline, client.integer("PEXPIRETIME", key), key);
        });
        for (String key : maps) {
            assertEquals(
                    List.of("place0"), client.list("GEOSEARCH", key, "FROMLONLAT", 180, 0, "BYRADIUS", 1, "km"), key);
        }
    }

    private void addSet(RespClient client, String key, Map<String, Double> scores, String encoding) {
        List<Object> words = new ArrayList<>(List.of("ZADD", key));
        scores.forEach((member, score) -> Collections.addAll(words, score, member));
        assertEquals(scores.size(), client.integer(words.toArray()));
        expect(client, key, scores, encoding);
    }

    /** The stored search is logged as its result, not as it was sent. */
    private void addPlaces(RespClient client, String key, int size, String encoding) {
        List<Object> words = new ArrayList<>(List.of("GEOADD", key));
        Map<String, Double> scores = new HashMap<>();
        for (int i = 0; i < size; i++) {
            Point point =
                    i == 0 ? new Point(179.999, 0) : new Point(random.nextDouble(170, 179), random.nextDouble(-5, 5));
            Collections.addAll(words, point.longitude(), point.latitude(), "place" + i);
            scores.put("place" + i, Geohash.score(point));
        }
        assertEquals(size, client.integer(words.toArray()));
        assertEquals(
                size,
                client.integer("GEOSEARCHSTORE", key + " found", key, "FROMLONLAT", 175, 0, "BYRADIUS", 1000, "km"));
        for (String map : List.of(key, key + " found")) {
            expect(client, map, scores, encoding);
            maps.add(map);
        }
    }

    private void change(RespClient client, String key) {
        Map<String, Double> scores = samples.get(key).scores;
        client.text("ZINCRBY", key, 0.1, "sum");
        client.text("ZINCRBY", key, 0.2, "sum");
        scores.put("sum", 0.1 + 0.2);
        assertEquals(1, client.integer("ZREM", key, "007"));
        scores.remove("007");
        client.list("ZPOPMIN", key);
        assertEquals(10, client.integer("ZREMRANGEBYRANK", key, 10, 19));
        List<Map.Entry<String, Double>> entries = inOrder(scores);
        scores.remove(entries.get(0).getKey());
        entries.subList(11, 21).forEach(entry -> scores.remove(entry.getKey()));
    }

    /** Two keys in three get a deadline. */
    private void expect(RespClient client, String key, Map<String, Double> scores, String encoding) {
        long deadline = samples.size() % 3 == 0 ? -1 : DEADLINE + samples.size();
        if (deadline != -1) {
            assertEquals(1, client.integer("PEXPIREAT", key, deadline));
        }
        samples.put(key, new Sample(new HashMap<>(scores), encoding, deadline));
    }

    private Map<String, Double> scores(int size) {
        Map<String, Double> scores = new HashMap<>();
        for (int i = 0; scores.size() < size; i++) {
            scores.put(
                    i < ODD_MEMBERS.size() ? ODD_MEMBERS.get(i) : noise(random.nextInt(1, 20)),
                    i % 2 == 0 ? ODD_SCORES.get(i / 2 % ODD_SCORES.size()) : random.nextGaussian());
        }
        return scores;
    }

    private String noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }

    private static List<Map.Entry<String, Double>> inOrder(Map<String, Double> scores) {
        return scores.entrySet().stream()
                .map(Map.Entry::copyOf)
                .sorted(Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .toList();
    }
}
