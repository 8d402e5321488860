package dev.mortise.tests.differential;

import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs seeded scripts of every family, and keeps what each leaves in one database. */
public final class RandomWrites {
    private static final int KEEPING_DATABASE = 5;
    private static final int SCRIPT_LENGTH = 60;

    public static final int SCRIPT_COUNT = DifferentialTest.COMMANDS / SCRIPT_LENGTH;

    /** As in Redis, a replay under another threshold gives the same registers in other bytes. */
    private static final String SPARSE_LIMIT = "hll-sparse-max-bytes";

    /** Nothing that expires sooner is kept, as it could do so between two readings. */
    private static final Duration MARGIN = Duration.ofHours(1);

    private RandomWrites() {}

    public static void run(RespClient client, int firstSeed, int endSeed, Set<String> avoidedWords) {
        List<Family> families = Family.all();
        for (int seed = firstSeed; seed < endSeed; seed++) {
            runAndKeep(client, families.get(seed % families.size()), seed, avoidedWords);
        }
    }

    private static void runAndKeep(RespClient client, Family family, int seed, Set<String> avoidedWords) {
        Dice dice = new Dice(seed);
        List<List<String>> script = new ArrayList<>(family.setUp(dice));
        Stream.generate(() -> family.draw(dice)).limit(SCRIPT_LENGTH).forEach(script::add);
        script.addAll(family.finish());
        script.removeIf(
                command -> command.contains(SPARSE_LIMIT) || command.stream().anyMatch(avoidedWords::contains));
        script.forEach(command -> client.send(command.toArray()));
        script.forEach(command -> client.read());
        for (int database : new int[] {1, 0}) {
            client.ok("SELECT", database);
            for (Object key : client.list("KEYS", "*")) {
                long left = client.integer("PTTL", key);
                if (left == -1 || left > MARGIN.toMillis()) {
                    client.integer("COPY", key, "seed " + seed + " db " + database + " " + key, "DB", KEEPING_DATABASE);
                }
            }
            client.ok("FLUSHDB");
        }
    }

    public static Map<String, Object> kept(RespClient client) {
        client.ok("SELECT", KEEPING_DATABASE);
        Map<String, Object> contents = Contents.ofDatabase(client);
        client.ok("SELECT", 0);
        return contents;
    }
}
