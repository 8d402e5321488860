package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.GsonBuilder;
import com.google.gson.ToNumberPolicy;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A dump or a log that a real server wrote, with the contents that it reported. */
record Fixture(Path path, Path expectation) {
    /** Those in the repository, or those below the directory {@code $MORTISE_CORPUS}. */
    static List<Fixture> all() throws IOException {
        try (Stream<Path> paths =
                Files.walk(Path.of(System.getenv().getOrDefault("MORTISE_CORPUS", Repository.CORPUS.toString())))) {
            return paths.filter(path -> path.toString().contains(".expected.json"))
                    .sorted()
                    .map(path -> new Fixture(Path.of(path.toString().replaceAll("\\.expected\\.json.*", "")), path))
                    .toList();
        }
    }

    /** Puts it where a server looks for it. */
    void copyTo(Path directory) throws IOException {
        if (Files.isDirectory(path)) {
            Directories.copy(path, directory);
        } else {
            Files.write(
                    directory.resolve(path.toString().endsWith(".aof") ? "appendonly.aof" : "dump.rdb"),
                    Files.readAllBytes(path));
        }
    }

    void assertHeldBy(RespClient client) throws IOException {
        Map<?, ?> expected = expected();
        for (int database = 0; database < 16; database++) {
            client.ok("SELECT", database);
            Map<?, ?> keys = expected.get(Integer.toString(database)) instanceof Map<?, ?> some ? some : Map.of();
            assertEquals(keys.keySet(), Set.copyOf(client.list("KEYS", "*")));
            keys.forEach((key, value) ->
                    assertEquals(withPlainScores((Map<?, ?>) value), describe(client, (String) key), key::toString));
        }
    }

    private Map<?, ?> expected() throws IOException {
        try (InputStream file = Files.newInputStream(expectation)) {
            InputStream text = expectation.toString().endsWith(".gz") ? new GZIPInputStream(file) : file;
            return new GsonBuilder()
                    .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
                    .create()
                    .fromJson(new String(text.readAllBytes(), UTF_8), Map.class);
        }
    }

    private static Map<?, ?> withPlainScores(Map<?, ?> key) {
        Map<Object, Object> plain = new HashMap<>(key);
        if (key.get("type").equals("zset")) {
            plain.put(
                    "value",
                    ((List<?>) key.get("value"))
                            .stream().map(entry -> scored((List<?>) entry)).toList());
        }
        return plain;
    }

    private static List<Object> scored(List<?> entry) {
        return List.of(entry.get(0), Double.parseDouble(entry.get(1).toString().replace("inf", "Infinity")) + 0.0);
    }

    private static Map<String, Object> describe(RespClient client, String key) {
        String type = Contents.type(client, key);
        Object value = switch (type) {
            case "string" -> client.text("GET", key);
            case "list" -> client.list("LRANGE", key, 0, -1);
            case "set" -> client.list("SMEMBERS", key).stream().sorted().toList();
            case "zset" ->
                pairs(client.list("ZRANGE", key, 0, -1, "WITHSCORES"))
                        .map(Fixture::scored)
                        .toList();
            case "hash" -> map(client.list("HGETALL", key));
            default -> stream(map(client.list("XINFO", "STREAM", key, "FULL", "COUNT", 0)));
        };
        Map<String, Object> description = new HashMap<>(Map.of("type", type, "value", value));
        long deadline = client.integer("PEXPIRETIME", key);
        if (deadline >= 0) {
            description.put("expires_at_ms", deadline);
        }
        Map<Object, Object> fieldDeadlines = new HashMap<>();
        for (Object field : type.equals("hash") ? client.list("HKEYS", key) : List.of()) {
            fieldDeadlines.put(
                    field, client.list("HPEXPIRETIME", key, "FIELDS", 1, field).get(0));
        }
        fieldDeadlines.values().removeIf(Long.valueOf(-1)::equals);
        if (!fieldDeadlines.isEmpty()) {
            description.put("field_expires_at_ms", fieldDeadlines);
        }
        return description;
    }

    private static Object stream(Map<Object, Object> info) {
        Map<Object, Object> groups = new HashMap<>();
        lists(info.get("groups"))
                .map(Fixture::map)
                .forEach(group -> groups.put(
                        group.get("name"),
                        Map.of(
                                "last_id", group.get("last-delivered-id"),
                                "consumers",
                                        lists(group.get("consumers"))
                                                .map(consumer -> map(consumer).get("name"))
                                                .toList(),
                                "pending",
                                        lists(group.get("pending"))
                                                .map(entry -> List.of(entry.get(0), entry.get(1), entry.get(3)))
                                                .toList())));
        return Map.of("entries", info.get("entries"), "last_id", info.get("last-generated-id"), "groups", groups);
    }

    private static Stream<List<?>> lists(Object reply) {
        return ((List<?>) reply).stream().map(element -> (List<?>) element);
    }

    private static Stream<List<?>> pairs(List<?> flat) {
        return IntStream.range(0, flat.size() / 2).mapToObj(i -> flat.subList(2 * i, 2 * i + 2));
    }

    private static Map<Object, Object> map(List<?> flat) {
        return pairs(flat).collect(Collectors.toMap(pair -> pair.get(0), pair -> pair.get(1)));
    }

    @Override
    public String toString() {
        return path.getParent().getFileName() + "/" + path.getFileName();
    }
}
