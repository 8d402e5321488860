package dev.mortise.tests;

import dev.mortise.tests.support.RespClient;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values of every built-in type, in sizes that reach each encoding. */
final class TypeSamples {
    private static final long DEADLINE =
            Instant.parse("2100-01-01T00:00:00.123Z").toEpochMilli();

    private TypeSamples() {}

    static void add(RespClient client) {
        client.ok("MSET", "int", -7, "embstr", "\0\r\n\u00ff", "raw", "x".repeat(100), "long", "xy".repeat(20_000));
        run(client, "SADD", "wide integers", 500, i -> Stream.of(Long.MAX_VALUE - i));
        // A list that is written often becomes an object however short it is.
        IntStream.range(0, 300).forEach(i -> client.integer("RPUSH", "busy list", i));
        for (int size : new int[] {1, 20, 120, 600}) {
            for (int width : new int[] {0, 8, 60}) {
                IntFunction<String> word = i -> "w".repeat(width) + i;
                String suffix = " " + size + "x" + width;
                run(client, "RPUSH", "list" + suffix, size, i -> Stream.of(word.apply(i)));
                run(client, "SADD", "set" + suffix, size, i -> Stream.of(word.apply(i)));
                run(client, "PFADD", "hll" + suffix, size + width * size / 20, i -> Stream.of(word.apply(i)));
                run(client, "ZADD", "scores" + suffix, size, i -> Stream.of(i % 7, word.apply(i)));
                run(client, "HSET", "hash" + suffix, size, i -> Stream.of(word.apply(i), i));
                run(client, "HSET", "fleeting" + suffix, size, i -> Stream.of(word.apply(i), i));
                client.list("HPEXPIREAT", "fleeting" + suffix, DEADLINE + size, "FIELDS", 1, word.apply(0));
            }
            client.integer("SETBIT", "bits " + size, 40 * size, 1);
            addStream(client, "stream " + size, Math.min(size, 120));
            Stream.of("list", "set", "hash")
                    .forEach(type -> client.integer("PEXPIREAT", type + " " + size + "x8", DEADLINE));
        }
    }

    private static void run(
            RespClient client, String command, String key, int size, IntFunction<Stream<Object>> entry) {
        Stream<Object> entries = IntStream.range(0, size).boxed().flatMap(entry::apply);
        client.integer(Stream.concat(Stream.of(command, key), entries).toArray());
    }

    /** With a pending record of a deleted entry, which the peers' rewrites drop. */
    private static void addStream(RespClient client, String key, int size) {
        IntStream.rangeClosed(1, size).forEach(i -> client.text("XADD", key, i + "-1", "f" + i % 2, i));
        client.ok("XGROUP", "CREATE", key, "group", 0);
        client.list("XREADGROUP", "GROUP", "group", "reader", "COUNT", 5, "STREAMS", key, ">");
        client.integer("XGROUP", "CREATECONSUMER", key, "group", "idle");
        client.integer("XDEL", key, size == 20 ? "19-1" : "1-1");
    }
}
