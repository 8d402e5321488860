package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.letters;
import static dev.mortise.benchmarks.race.Words.words;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Hashes, lists, sets, streams, HyperLogLogs and bitmaps. */
final class CollectionSuites {
    private static final int FIELDS = 10;
    private static final int BITMAP_BYTES = 8 << 20;

    private final Scale scale;

    CollectionSuites(Scale scale) {
        this.scale = scale;
    }

    List<Suite> all() {
        return List.of(collections(), counting());
    }

    private Suite collections() {
        int hashes = scale.of(200_000);
        int members = scale.of(90_000);
        int tags = scale.of(1_000_000);
        CommandGenerator hmget = (n, random) ->
                words("HMGET", key("user:", random.nextInt(hashes)), field(random), field(random), field(random));
        CommandGenerator hset =
                (n, random) -> words("HSET", key("user:", random.nextInt(hashes)), field(random), letters(12, random));
        CommandGenerator queue =
                (n, random) -> n % 2 == 0 ? words("LPUSH jobs", letters(16, random)) : words("RPOP jobs");
        CommandGenerator sadd = (n, random) -> words("SADD tags", key("tag:", random.nextInt(tags)));
        CommandGenerator xadd =
                (n, random) -> words("XADD events MAXLEN ~ 1000 * kind click user", letters(12, random));
        CommandGenerator transaction =
                (n, random) -> n % 4 == 0 ? words("MULTI") : n % 4 == 3 ? words("EXEC") : hset.command(n, random);
        return new Suite(
                "collections",
                Suite.NO_PERSISTENCE,
                List.of(
                        new Fill("hashes of 10 fields", hashes, 50, 16, CollectionSuites::wholeHash),
                        // The sets have a third of their members in common.
                        new Fill(
                                "set members",
                                2 * members,
                                8,
                                64,
                                (n, random) ->
                                        words("SADD friends:" + n % 2, key("user:", n / 2 + n % 2 * 2 * members / 3))),
                        new Fill(
                                "list elements",
                                scale.of(100_000),
                                8,
                                64,
                                (n, random) -> words("LPUSH jobs", letters(16, random)))),
                List.of(
                        new Workload("HMGET of 3, pipeline 64", 50, 64, hmget).withTarget(2),
                        new Workload("HSET, pipeline 64", 50, 64, hset).withTarget(2),
                        new Workload("HSET, unpipelined", 50, 1, hset),
                        new Workload("Two HSET in MULTI, pipeline 64", 50, 64, transaction),
                        new Workload("LPUSH with RPOP, pipeline 64", 50, 64, queue).withTarget(2),
                        new Workload("SADD, pipeline 64", 50, 64, sadd).withTarget(2),
                        new Workload("Capped XADD, pipeline 64", 50, 64, xadd).withTarget(2),
                        new Workload(
                                        "SINTER of two sets of 90,000",
                                        4,
                                        1,
                                        (n, random) -> words("SINTER friends:0 friends:1"))
                                .withTarget(2)));
    }

    private Suite counting() {
        return new Suite(
                "counting",
                Suite.NO_PERSISTENCE,
                List.of(
                        new Fill(
                                "visitors",
                                scale.of(300_000),
                                8,
                                64,
                                (n, random) -> words("PFADD day:" + n % 3, key("user:", n))),
                        new Fill(
                                "8 MB bitmaps",
                                2,
                                1,
                                1,
                                (n, random) -> List.of("SET", "bits:" + n, letters(BITMAP_BYTES, random)))),
                List.of(
                        new Workload(
                                        "PFADD, pipeline 64",
                                        50,
                                        64,
                                        (n, random) -> words("PFADD day:" + random.nextInt(3), letters(16, random)))
                                .withTarget(2),
                        new Workload("PFCOUNT of three keys", 8, 4, (n, random) -> words("PFCOUNT day:0 day:1 day:2"))
                                .withTarget(1),
                        new Workload("BITCOUNT of 8 MB", 4, 1, (n, random) -> words("BITCOUNT bits:0")).withTarget(1),
                        new Workload("BITOP AND of 8 MB", 4, 1, (n, random) -> words("BITOP AND both bits:0 bits:1"))
                                .withTarget(1)));
    }

    private static String field(RandomGenerator random) {
        return "field" + random.nextInt(FIELDS);
    }

    static List<String> wholeHash(int number, RandomGenerator random) {
        return words(
                "HSET",
                key("user:", number),
                IntStream.range(0, FIELDS)
                        .mapToObj(i -> "field" + i + " " + letters(12, random))
                        .collect(Collectors.joining(" ")));
    }
}
