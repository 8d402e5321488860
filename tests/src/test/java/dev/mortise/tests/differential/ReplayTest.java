package dev.mortise.tests.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** After {@code kill -9} the log gives the live state, also for the commands whose effect is random or follows the clock. */
class ReplayTest {
    private static final int KEEPING_DATABASE = 5;
    private static final int SCRIPT_LENGTH = 60;

    /** Nothing that expires sooner is compared, as it could do so between the two readings. */
    private static final Duration MARGIN = Duration.ofHours(1);

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void replayedStateEqualsTheLiveOne() {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--save", "", "--auto-aof-rewrite-percentage", 0);
        List<Family> families = Family.all();
        for (int seed = 0; seed < DifferentialTest.COMMANDS / SCRIPT_LENGTH; seed++) {
            runAndKeep(server.client(), families.get(seed % families.size()), seed);
        }
        Map<String, Object> live = kept(server.client());
        assertTrue(live.size() > DifferentialTest.COMMANDS / SCRIPT_LENGTH);

        server.restart();
        Contents.assertSame(live, kept(server.client()));
    }

    private static void runAndKeep(RespClient client, Family family, int seed) {
        Dice dice = new Dice(seed);
        List<List<String>> script = new ArrayList<>(family.setUp(dice));
        // As in Redis, a replay under another threshold gives the same registers in other bytes.
        script.removeIf(command -> command.contains("hll-sparse-max-bytes"));
        Stream.generate(() -> family.draw(dice)).limit(SCRIPT_LENGTH).forEach(script::add);
        script.addAll(family.finish());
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

    private static Map<String, Object> kept(RespClient client) {
        client.ok("SELECT", KEEPING_DATABASE);
        return Contents.ofDatabase(client);
    }
}
