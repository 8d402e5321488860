package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.key;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The hit rate of a cache that is filled on each miss, under a Zipf distribution and the same {@code maxmemory}. */
final class CacheRace {
    static final String NAME = "cache";

    private static final int KEYS = 1_000_000;
    private static final int BATCHES = 10_000;
    private static final int BATCH_SIZE = 200;
    private static final String VALUE = "v".repeat(100);

    private CacheRace() {}

    static String run(List<Contender> contenders, String cores) throws IOException, InterruptedException {
        double[] cumulative = IntStream.rangeClosed(1, KEYS)
                .mapToDouble(rank -> Math.pow(rank, -0.99))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        MarkdownTable table = new MarkdownTable(Stream.concat(
                        Stream.of("Hit rate, and keys held"),
                        contenders.stream().map(Contender::title))
                .toList());
        for (String policy : List.of("allkeys-lru", "allkeys-lfu")) {
            List<String> row = new ArrayList<>(List.of(policy));
            for (Contender contender : contenders) {
                try (ServerGroup group = new ServerGroup(Suite.NO_PERSISTENCE, cores);
                        Pipeline client = new Pipeline(
                                group.start(contender, List.of("--maxmemory", "16mb", "--maxmemory-policy", policy)))) {
                    row.add(String.format(
                            Locale.ROOT,
                            "%.1f%%, %s",
                            100 * hitRate(client, cumulative),
                            client.run(List.of("DBSIZE")).getFirst().substring(1)));
                }
            }
            table.add(row);
        }
        return "## " + NAME + "\n\n" + table.render();
    }

    /** Of the second half of the requests. */
    private static double hitRate(Pipeline client, double[] cumulative) throws IOException {
        RandomGenerator random = new SplittableRandom(1);
        long misses = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            List<String> keys = random.doubles(BATCH_SIZE, 0, cumulative[KEYS - 1])
                    .mapToObj(point -> key("key:", Math.abs(Arrays.binarySearch(cumulative, point))))
                    .toList();
            List<String> replies =
                    client.run(keys.stream().map(key -> "GET " + key).toList());
            List<String> fills = IntStream.range(0, BATCH_SIZE)
                    .filter(i -> replies.get(i).equals("$-1"))
                    .mapToObj(i -> "SET " + keys.get(i) + " " + VALUE)
                    .toList();
            client.run(fills);
            misses += batch < BATCHES / 2 ? 0 : fills.size();
        }
        return 1 - 2.0 * misses / BATCHES / BATCH_SIZE;
    }
}
