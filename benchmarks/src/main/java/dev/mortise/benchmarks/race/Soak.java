package dev.mortise.benchmarks.race;

import static dev.mortise.benchmarks.race.Words.letters;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Mortise alone, with the log on: a mixed load with eviction, expiry, rewrites and clients that come and go, beside 10,000 that stay.
 * Any error reply or broken connection ends it.
 */
final class Soak {
    static final String NAME = "soak";

    private static final int STAYING_CLIENTS = 10_000;
    private static final int KEYS = 2_000_000;
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final RandomGenerator random = new SplittableRandom(1);
    private final List<Pipeline> staying = new ArrayList<>();

    String run(String cores, Duration length) throws IOException, InterruptedException {
        List<String> options = List.of(
                "--maxmemory", "128mb", "--maxmemory-policy", "allkeys-lru", "--maxclients", "11000", "--save", "60 1");
        MarkdownTable table =
                new MarkdownTable(List.of("Seconds", "Commands", "Resident MB", "Evicted", "Expired", "Rewrites"));
        try (ServerGroup group = new ServerGroup(options, cores)) {
            Server server = group.start(Contender.MORTISE);
            while (staying.size() < STAYING_CLIENTS) {
                staying.add(new Pipeline(server));
                staying.getLast().run(List.of("PING"));
            }
            long start = System.nanoTime();
            for (int tenth = 1; tenth <= 10; tenth++) {
                while (System.nanoTime() - start < length.toNanos() / 10 * tenth) {
                    try (Pipeline passing = new Pipeline(server)) {
                        passing.run(commands());
                    }
                    staying.get(random.nextInt(STAYING_CLIENTS)).run(commands());
                    Thread.sleep(PAUSE);
                }
                String info = server.call("INFO");
                table.add(List.of(
                        Long.toString(length.toSeconds() * tenth / 10),
                        field(info, "total_commands_processed"),
                        Long.toString(server.residentBytes() >> 20),
                        field(info, "evicted_keys"),
                        field(info, "expired_keys"),
                        field(info, "aof_rewrites")));
            }
        } finally {
            for (Pipeline client : staying) {
                client.close();
            }
        }
        return "## " + NAME + "\n\n" + table.render();
    }

    private List<String> commands() {
        return random.ints(200, 0, KEYS)
                .mapToObj(n -> switch (random.nextInt(8)) {
                    case 0, 1 -> "SET s" + n + " " + letters(random.nextInt(1, 400), random);
                    case 2 -> "SET t" + n + " " + letters(50, random) + " PX " + random.nextInt(1, 20_000);
                    case 3 -> "HSET h" + n / 10 + " f" + n % 10 + " " + letters(random.nextInt(1, 80), random);
                    case 4 -> "ZADD z" + n / 1000 + " " + random.nextInt() + " m" + n;
                    case 5 ->
                        (random.nextBoolean() ? "RPOP l" + n / 100 : "LPUSH l" + n / 100 + " " + letters(30, random));
                    default -> "GET s" + n;
                })
                .toList();
    }

    private static String field(String info, String name) {
        return info.lines()
                .filter(line -> line.startsWith(name + ":"))
                .findAny()
                .orElseThrow()
                .substring(name.length() + 1);
    }
}
