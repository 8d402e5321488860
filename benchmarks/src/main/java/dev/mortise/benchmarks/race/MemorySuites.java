package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.letters;

import java.util.List;

/** Data sets whose resident size has a target: no more than the leaner peer's. */
final class MemorySuites {
    private MemorySuites() {}

    static List<Suite> all(Scale scale) {
        return List.of(
                suite(
                        "memory-strings",
                        scale.of(10_000_000),
                        (n, random) -> List.of("SET", "k" + key("ey:", n), letters(20, random))),
                suite(
                        "memory-zset",
                        scale.of(5_000_000),
                        (n, random) -> List.of("ZADD", "board", Integer.toString(random.nextInt()), key("member:", n))),
                suite(
                        "memory-hashes",
                        scale.of(3_000_000),
                        (n, random) -> List.of(
                                "HSET",
                                key("user:", n),
                                "name",
                                letters(8, random),
                                "city",
                                letters(8, random),
                                "age",
                                Integer.toString(random.nextInt(18, 99)))));
    }

    private static Suite suite(String name, int items, CommandGenerator generator) {
        return new Suite(name, Suite.NO_PERSISTENCE, List.of(new Fill(name, items, 8, 64, generator)), List.of());
    }
}
