package dev.mortise.tests.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Draws the words of commands. */
final class Dice {
    /** Few, so that commands collide. */
    static final List<String> KEYS = List.of("a", "b", "c", "d");

    private static final List<String> JUNK = List.of(
            "",
            "x",
            "0",
            "-1",
            "1.5",
            "nan",
            "inf",
            " 1",
            "01",
            "1e400",
            "(",
            "[",
            "9223372036854775807",
            "-9223372036854775808",
            "9223372036854775808");

    private final RandomGenerator random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Joins words, lists of words and nulls, which stand for nothing. */
    static List<String> words(Object... parts) {
        return Stream.of(parts)
                .filter(Objects::nonNull)
                .flatMap(part ->
                        part instanceof List<?> list ? words(list.toArray()).stream() : Stream.of(part.toString()))
                .toList();
    }

    int between(int min, int max) {
        return random.nextInt(min, max + 1);
    }

    double real(double min, double max) {
        return random.nextDouble(min, max);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    Object pick(Object... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One of the blank-separated words. */
    String word(String choices) {
        return (String) pick((Object[]) choices.split(" "));
    }

    /** The words, one time in three. */
    List<String> maybe(Object... parts) {
        return oneIn(3) ? words(parts) : List.of();
    }

    List<String> repeat(int count, Supplier<Object> part) {
        return words(Stream.generate(part).limit(count).toList());
    }

    List<String> some(Supplier<Object> part) {
        return repeat(between(1, 4), part);
    }

    /** The parts in any order. */
    List<String> shuffled(Object... parts) {
        List<Object> order = new ArrayList<>();
        for (Object part : parts) {
            order.add(random.nextInt(order.size() + 1), part);
        }
        return words(order);
    }

    String key() {
        return KEYS.get(random.nextInt(KEYS.size()));
    }

    /** A number of keys, and then the keys. */
    List<String> countedKeys() {
        List<String> keys = some(this::key);
        return words(keys.size(), keys);
    }

    /** A command that any type's keys must bear. */
    List<String> keyCommand(String key) {
        return words(pick(
                words("TYPE", key),
                words("SET", key, "v"),
                words("DEL", key),
                words("DEL", key),
                words("COPY", key, key(), "REPLACE"),
                words("PEXPIREAT", key, 4_000_000_000_000L)));
    }

    static boolean hasJunk(List<String> command) {
        return !Collections.disjoint(command, JUNK);
    }

    /** A mistake among a command's arguments. */
    List<String> mangle(List<String> command) {
        List<String> words = new ArrayList<>(command);
        int at = between(1, words.size());
        String junk = JUNK.get(random.nextInt(JUNK.size()));
        switch (at == words.size() ? 0 : random.nextInt(6)) {
            case 0 -> words.add(at, junk);
            case 1 -> words.remove(at);
            case 2 -> words.add(words.get(at));
            case 3 -> words.subList(at, words.size()).clear();
            default -> words.set(at, junk);
        }
        return words;
    }
}
