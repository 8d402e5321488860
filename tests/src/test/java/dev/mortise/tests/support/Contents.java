package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that a client can see of keys, in a form that is equal whenever the data is. */
public final class Contents {
    /** Of a stream: how its entries lie in nodes, when a consumer last asked, an estimate, and what only Redis 8 has. */
    private static final Pattern NOT_DATA = Pattern.compile(
            "(radix-tree-\\w+|seen-time|active-time|lag|idmp-\\w+|[ip]ids-\\w+|nacked-count), (-?\\d+|BULK), ");

    private Contents() {}

    public static Map<String, Object> ofDatabase(RespClient client) {
        Map<String, Object> contents = new TreeMap<>();
        client.list("KEYS", "*").forEach(key -> contents.put((String) key, of(client, (String) key)));
        return contents;
    }

    public static void assertSame(Map<String, Object> expected, Map<String, Object> actual) {
        assertEquals(expected.keySet(), actual.keySet());
        expected.forEach((key, value) -> assertEquals(value, actual.get(key), key));
    }

    public static String type(RespClient client, String key) {
        return ((Resp.Status) client.call("TYPE", key)).text();
    }

    private static Object of(RespClient client, String key) {
        String type = type(client, key);
        Object value = switch (type) {
            case "string" -> client.text("GET", key);
            case "list" -> client.list("LRANGE", key, 0, -1);
            case "set" -> Set.copyOf(client.list("SMEMBERS", key));
            case "zset" -> client.list("ZRANGE", key, 0, -1, "WITHSCORES");
            case "hash" -> hash(client, key);
            case "stream" ->
                NOT_DATA.matcher(client.list("XINFO", "STREAM", key, "FULL", "COUNT", 0)
                                .toString())
                        .replaceAll("");
            default -> throw new AssertionError("say here how to read a value of the type " + type);
        };
        return List.of(type, value, client.integer("PEXPIRETIME", key));
    }

    private static Map<Object, Object> hash(RespClient client, String key) {
        List<?> fields = client.list("HKEYS", key);
        List<?> values = client.list(
                Stream.concat(Stream.of("HMGET", key), fields.stream()).toArray());
        List<?> deadlines =
                client.list(Stream.concat(Stream.of("HPEXPIRETIME", key, "FIELDS", fields.size()), fields.stream())
                        .toArray());
        return IntStream.range(0, fields.size())
                .boxed()
                .collect(Collectors.toMap(fields::get, i -> List.of(values.get(i), deadlines.get(i))));
    }
}
