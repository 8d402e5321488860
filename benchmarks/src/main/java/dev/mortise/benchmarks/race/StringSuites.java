package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;
import static dev.mortise.benchmarks.race.Words.letters;

import java.util.ArrayList;
import java.util.List;

/** The suites of strings. */
final class StringSuites {
    static final List<String> LOG_WITHOUT_REWRITES =
            List.of("--appendonly", "yes", "--save", "", "--auto-aof-rewrite-percentage", "0");

    private final Scale scale;

    StringSuites(Scale scale) {
        this.scale = scale;
    }

    List<Suite> all() {
        return List.of(strings(), logged(), large());
    }

    private Suite strings() {
        int keys = scale.of(3_000_000);
        CommandGenerator get = get("key:", keys);
        CommandGenerator set = set("key:", keys, 16);
        // INCR and SET EX have keys of their own, so that later workloads meet the fill's keys as they were.
        int sideKeys = scale.of(500_000);
        CommandGenerator incr = (n, random) -> List.of("INCR", key("count:", random.nextInt(sideKeys)));
        CommandGenerator setEx =
                (n, random) -> List.of("SET", key("ttl:", random.nextInt(sideKeys)), letters(16, random), "EX", "3600");
        return new Suite(
                "strings",
                Suite.NO_PERSISTENCE,
                List.of(smallStrings(keys)),
                List.of(
                        new Workload("GET, pipeline 64", 50, 64, get).withTarget(2),
                        new Workload("SET, pipeline 64", 50, 64, set).withTarget(2.5),
                        new Workload("GET, pipeline 16", 50, 16, get).withTarget(1.4),
                        new Workload("GET, unpipelined", 50, 1, get).withTarget(1),
                        new Workload("SET, unpipelined", 50, 1, set),
                        new Workload("MGET of 10, pipeline 16", 50, 16, mget(keys, 10)),
                        new Workload("INCR, pipeline 64", 50, 64, incr),
                        new Workload("SET EX, pipeline 64", 50, 64, setEx),
                        // Last, because it changes the sizes of the values.
                        new Workload("SET of 8 to 128 bytes, pipeline 64", 50, 64, setMixedSizes(keys)).withTarget(2)));
    }

    private Suite logged() {
        int keys = scale.of(3_000_000);
        CommandGenerator set = set("key:", keys, 16);
        return new Suite(
                "logged",
                LOG_WITHOUT_REWRITES,
                List.of(smallStrings(keys)),
                List.of(new Workload("SET, pipeline 64", 50, 64, set), new Workload("SET, unpipelined", 50, 1, set)));
    }

    private Suite large() {
        int pages = scale.of(100_000);
        int pageBytes = 4 << 10;
        int blobs = scale.of(500);
        int blobBytes = 1 << 20;
        return new Suite(
                "large",
                Suite.NO_PERSISTENCE,
                List.of(
                        new Fill("4 KB strings", pages, 50, 16, setInOrder("page:", pageBytes)),
                        new Fill("1 MB strings", blobs, 8, 1, setInOrder("blob:", blobBytes))),
                List.of(
                        new Workload("GET of 4 KB, pipeline 16", 50, 16, get("page:", pages)),
                        new Workload("SET of 4 KB, pipeline 16", 50, 16, set("page:", pages, pageBytes)),
                        new Workload("GET of 1 MB, unpipelined", 8, 1, get("blob:", blobs)),
                        new Workload("SET of 1 MB, unpipelined", 8, 1, set("blob:", blobs, blobBytes))));
    }

    static Fill smallStrings(int keys) {
        return new Fill("16-byte strings", keys, 50, 64, setInOrder("key:", 16));
    }

    private static CommandGenerator setInOrder(String prefix, int valueBytes) {
        return (n, random) -> List.of("SET", key(prefix, n), letters(valueBytes, random));
    }

    private static CommandGenerator get(String prefix, int keys) {
        return (n, random) -> List.of("GET", key(prefix, random.nextInt(keys)));
    }

    static CommandGenerator set(String prefix, int keys, int valueBytes) {
        return (n, random) -> List.of("SET", key(prefix, random.nextInt(keys)), letters(valueBytes, random));
    }

    private static CommandGenerator mget(int keys, int keysPerCommand) {
        return (n, random) -> {
            List<String> words = new ArrayList<>(List.of("MGET"));
            random.ints(keysPerCommand, 0, keys).forEach(number -> words.add(key("key:", number)));
            return words;
        };
    }

    private static CommandGenerator setMixedSizes(int keys) {
        return (n, random) ->
                List.of("SET", key("key:", RequestPool.drawnTwice(n, keys)), letters(random.nextInt(8, 129), random));
    }
}
