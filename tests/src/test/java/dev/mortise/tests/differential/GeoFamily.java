package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;

import java.util.List;
import java.util.stream.Stream;

/** The GEO commands, over one town. Polygons are Valkey's, which prints positions and some errors differently. */
final class GeoFamily implements Family {
    /** The centre of a polygon is rounded differently by each mathematics library. */
    private static final double LAST_DIGIT = 1.1e-4;

    private final boolean polygons;

    GeoFamily(boolean polygons) {
        this.polygons = polygons;
    }

    @Override
    public List<List<String>> setUp(Dice dice) {
        return List.of(
                words("CONFIG", "SET", "zset-max-listpack-entries", dice.pick(0, 128)),
                words("GEOADD", "a", dice.repeat(150, () -> words(position(dice), "m" + dice.between(0, 200)))));
    }

    @Override
    public List<String> draw(Dice dice) {
        String key = dice.key();
        if (polygons) {
            int vertices = dice.between(3, 7);
            return words(
                    "GEOSEARCH",
                    "a",
                    "BYPOLYGON",
                    vertices,
                    dice.repeat(vertices, () -> position(dice)),
                    dice.pick(selection(dice), words("ASC", "WITHDIST")));
        }
        return switch (dice.between(0, 11)) {
            case 0, 1, 2 ->
                words(
                        "GEOADD",
                        key,
                        dice.maybe(dice.word("NX XX")),
                        dice.maybe(dice.word("CH CH NX")),
                        dice.some(() -> words(position(dice), member(dice))));
            case 3 -> words(dice.word("GEOPOS GEOHASH"), key, dice.some(() -> member(dice)));
            case 4 -> words("GEODIST", key, member(dice), member(dice), dice.maybe(dice.word("m km MI ft yd")));
            case 5, 6 ->
                words("GEOSEARCH", key, dice.shuffled(center(dice), shape(dice), selection(dice), details(dice)));
            case 7 ->
                words("GEOSEARCHSTORE", key, dice.key(), dice.shuffled(center(dice), shape(dice), selection(dice)));
            case 8 ->
                words(
                        dice.word("GEORADIUS GEORADIUS_RO"),
                        key,
                        position(dice),
                        distance(dice),
                        selection(dice),
                        details(dice),
                        dice.maybe("STORE", dice.key()));
            case 9 ->
                words(
                        dice.word("GEORADIUSBYMEMBER GEORADIUSBYMEMBER_RO"),
                        key,
                        member(dice),
                        distance(dice),
                        selection(dice),
                        details(dice),
                        dice.maybe("STORE", dice.key()));
            case 10 ->
                words(dice.pick(
                        words(
                                "GEOSEARCHSTORE",
                                "distances",
                                key,
                                center(dice),
                                shape(dice),
                                selection(dice),
                                "STOREDIST"),
                        words("GEORADIUS", key, position(dice), distance(dice), "STOREDIST", "distances"),
                        words("ZRANGE", "distances", 0, -1, "WITHSCORES")));
            default -> words(dice.pick(words("ZREM", key, member(dice)), words("SET", "d", "v"), words("DEL", "d")));
        };
    }

    private static String member(Dice dice) {
        return "m" + dice.between(0, 9);
    }

    private static List<String> position(Dice dice) {
        return words(dice.real(13.2, 13.6), dice.real(52.4, 52.6));
    }

    private static List<String> center(Dice dice) {
        return dice.oneIn(2) ? words("FROMMEMBER", member(dice)) : words("FROMLONLAT", position(dice));
    }

    private static List<String> distance(Dice dice) {
        return words(dice.pick(
                words(dice.between(0, 20), dice.word("km MI")), words(dice.real(0, 30_000), dice.word("m ft"))));
    }

    private static List<String> shape(Dice dice) {
        return dice.oneIn(2)
                ? words("BYRADIUS", distance(dice))
                : words("BYBOX", dice.real(0, 30), dice.real(0, 30), dice.word("km mi"));
    }

    private static List<String> selection(Dice dice) {
        return dice.shuffled(
                dice.oneIn(3) ? null : dice.word("ASC DESC"),
                dice.maybe("COUNT", dice.between(0, 12), dice.maybe("ANY")));
    }

    private static List<String> details(Dice dice) {
        return dice.shuffled(dice.maybe("WITHDIST"), dice.maybe("WITHCOORD"), dice.maybe("WITHHASH"));
    }

    @Override
    public List<List<String>> inspect(String key) {
        return List.of(words("ZRANGE", key, 0, -1, "WITHSCORES"));
    }

    @Override
    public boolean isPredictable(List<String> command) {
        boolean stores = command.stream().anyMatch(word -> word.contains("STORE"));
        // A distance is no position, and its last digits depend on the C library.
        boolean mixesDistances = command.contains("STOREDIST") != (stores && command.contains("distances"));
        return !(stores && command.contains("ANY")) && !mixesDistances && !(polygons && Dice.hasJunk(command));
    }

    @Override
    public boolean agree(List<String> command, Object redis, Object mortise) {
        if (command.contains("ANY")) {
            return Replies.sameShape(redis, mortise);
        }
        boolean sorted =
                Stream.of("ASC", "DESC", "COUNT", "ZRANGE", "GEOPOS", "GEOHASH").anyMatch(command::contains);
        return sorted
                ? Replies.close(redis, mortise, command.contains("distances") ? 1e-12 : 0, polygons ? LAST_DIGIT : 0)
                : Replies.sameInAnyOrder(Replies.withPlainNumbers(redis), Replies.withPlainNumbers(mortise));
    }
}
