package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.words;

import java.util.List;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The order queue and the ride-hailing city, at their usual sizes and at others. */
final class SortedSetSuites {
    private static final long FIRST_MILLIS = 1_800_000_000_000L;
    private static final int MILLIS_PER_ORDER = 10;
    private static final int MEMBERS_PER_FILL_COMMAND = 10;

    private final Scale scale;

    SortedSetSuites(Scale scale) {
        this.scale = scale;
    }

    List<Suite> all() {
        return List.of(
                suite("zset", scale.of(1_000_000), scale.of(500_000), true),
                suite("zset-10", 10, 10, false),
                suite("zset-1k", 1000, 1000, false),
                suite("zset-10m", scale.of(10_000_000), scale.of(10_000_000), false));
    }

    private static Suite suite(String name, int orders, int cars, boolean usualSize) {
        CommandGenerator moveOrder = (n, random) ->
                List.of("ZADD", "orders", time(orders, random), key("order:", RequestPool.drawnTwice(n, orders)));
        CommandGenerator rank = (n, random) -> List.of("ZRANK", "orders", key("order:", random.nextInt(orders)));
        CommandGenerator range =
                (n, random) -> words("ZRANGE orders", time(orders, random), "+inf BYSCORE LIMIT 0 50 WITHSCORES");
        CommandGenerator moveCar =
                (n, random) -> words("GEOADD cars", position(random), key("car:", RequestPool.drawnTwice(n, cars)));
        CommandGenerator nearest =
                (n, random) -> words("GEOSEARCH cars FROMLONLAT", position(random), "BYRADIUS 5 km ASC COUNT 10");
        CommandGenerator around =
                (n, random) -> words("GEOSEARCH cars FROMLONLAT", position(random), "BYRADIUS 500 m ASC WITHDIST");
        return new Suite(
                name,
                Suite.NO_PERSISTENCE,
                List.of(
                        fill(
                                "orders",
                                "ZADD",
                                orders,
                                (number, random) ->
                                        FIRST_MILLIS + (long) number * MILLIS_PER_ORDER + " " + key("order:", number)),
                        fill("cars", "GEOADD", cars, (number, random) -> position(random) + " " + key("car:", number))),
                List.of(
                        new Workload("ZADD moving a member, pipeline 64", 50, 64, moveOrder)
                                .withTarget(usualSize ? 2.5 : 1),
                        new Workload("ZRANK, pipeline 64", 50, 64, rank).withTarget(usualSize ? 2.5 : 1),
                        new Workload("ZRANK, unpipelined", 50, 1, rank),
                        new Workload("ZRANGE BYSCORE of 50, pipeline 16", 50, 16, range).withTarget(usualSize ? 2 : 1),
                        new Workload("GEOADD moving a car, pipeline 64", 50, 64, moveCar)
                                .withTarget(usualSize ? 2.5 : 1),
                        new Workload("Nearest 10 within 5 km, pipeline 4", 8, 4, nearest)
                                .withTarget(usualSize ? 500 : 1),
                        new Workload("All within 500 m, pipeline 4", 8, 4, around).withTarget(usualSize ? 3 : 1)));
    }

    private static Fill fill(
            String key, String command, int members, BiFunction<Integer, RandomGenerator, String> entry) {
        return new Fill(
                key,
                members,
                (members - 1) / MEMBERS_PER_FILL_COMMAND + 1,
                8,
                16,
                (n, random) -> words(
                        command,
                        key,
                        IntStream.range(
                                        n * MEMBERS_PER_FILL_COMMAND,
                                        Math.min(members, (n + 1) * MEMBERS_PER_FILL_COMMAND))
                                .mapToObj(number -> entry.apply(number, random))
                                .collect(Collectors.joining(" "))));
    }

    private static String time(int orders, RandomGenerator random) {
        return Long.toString(FIRST_MILLIS + random.nextLong((long) orders * MILLIS_PER_ORDER));
    }

    /** In a square of 50 km, with six decimals. */
    static String position(RandomGenerator random) {
        return "13." + random.nextInt(100_000, 838_000) + " 52." + random.nextInt(275_000, 725_000);
    }
}
