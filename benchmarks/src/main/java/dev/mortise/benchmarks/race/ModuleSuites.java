package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.words;

import java.util.List;

/** The example types against what a user of Redis would run instead. The commands are the peers', and Mortise gets their translation. */
final class ModuleSuites {
    private static final int CATEGORIES = 10;

    private ModuleSuites() {}

    static Suite suite(Scale scale) {
        CommandGenerator toOneList = (n, random) -> List.of("LPUSH", "list", Integer.toString(random.nextInt()));
        CommandGenerator toManyLists = (n, random) -> n % 1000 == 0
                ? List.of("DEL", key("list:", n / 1000 % 100))
                : List.of("LPUSH", key("list:", random.nextInt(100)), Integer.toString(random.nextInt()));
        // Only the recipe's first step, for enough cars that ten should match. Fetching their hashes would come on top.
        CommandGenerator nearest = (n, random) -> words(
                "GEOSEARCH cars FROMLONLAT",
                SortedSetSuites.position(random),
                "BYRADIUS 5 km ASC COUNT " + 10 * CATEGORIES);
        return new Suite(
                "modules",
                Suite.NO_PERSISTENCE,
                List.of(new Fill(
                        "cars",
                        scale.of(500_000),
                        8,
                        64,
                        (n, random) -> words("GEOADD cars", SortedSetSuites.position(random), key("car:", n)))),
                List.of(
                        new Workload("Nearest 10 of one category, 8 connections, pipeline 4", 8, 4, nearest)
                                .withTarget(100),
                        new Workload("NTINSERT into 100 lists of up to 1,000, pipeline 64", 50, 64, toManyLists)
                                .withTarget(2),
                        new Workload("NTINSERT into one growing list, pipeline 64", 50, 64, toOneList).withTarget(2)),
                List.of(
                        "--loadmodule",
                        System.getProperty("mortise.root", ".") + "/benchmarks/target/lib/mortise-examples.jar"),
                ModuleSuites::translate);
    }

    private static List<String> translate(List<String> words) {
        return switch (words.getFirst()) {
            case "LPUSH" -> List.of("NTINSERT", words.get(1), words.get(2));
            case "GEOADD" ->
                List.of("FLEET.SET", "cars", words.get(4), words.get(2), words.get(3), "category", category(words));
            case "GEOSEARCH" ->
                List.of("FLEET.NEAR", "cars", words.get(3), words.get(4), "10", "category", category(words));
            default -> words;
        };
    }

    private static String category(List<String> words) {
        return "c" + Math.floorMod(words.hashCode(), CATEGORIES);
    }
}
