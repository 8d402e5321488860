package dev.mortise.tests.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After {@code kill -9} the log gives the live state, also for the commands whose effect is random or follows the clock. */
class ReplayTest {
    private static final int KEEPING_DATABASE = 5;
    private static final int SCRIPT_LENGTH = 60;

    /** As in Redis, a replay under another threshold gives the same registers in other bytes. */
    private static final String SPARSE_LIMIT = "hll-sparse-max-bytes";

    /** Nothing that expires sooner is compared, as it could do so between the two readings. */
    private static final Duration MARGIN = Duration.ofHours(1);

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void replayedStateEqualsTheLiveOne() {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--save", "", "--auto-aof-rewrite-percentage", 0);
        runScripts(server.client(), Set.of(SPARSE_LIMIT));
        Map<String, Object> live = kept(server.client());
        assertTrue(live.size() > DifferentialTest.COMMANDS / SCRIPT_LENGTH);

        server.restart();
        Contents.assertSame(live, kept(server.client()));
    }

    @ParameterizedTest
    @EnumSource
    void aPeersLogGivesThePeersState(Peer peer) {
        ServerProcess server = sandbox.peer(
                peer, sandbox.directory(), "--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", 0);
        // Redis logs an impossible count of entries read as it was given, and Mortise believes a log.
        runScripts(server.client(), Set.of(SPARSE_LIMIT, "ENTRIESREAD"));
        // Not its live state, which a peer's own replay does not quite restore.
        server.restart();
        Map<String, Object> replayed = kept(server.client());
        server.kill();
        Mortise mortise = sandbox.embedded(Mortise.builder().directory(server.directory()));
        Map<String, Object> ours = kept(sandbox.connect(mortise.port()));
        // The last digit of a stored distance depends on the maths library that replays the search.
        Stream.of(replayed, ours).forEach(keys -> keys.keySet().removeIf(key -> key.endsWith("distances")));
        Contents.assertSame(replayed, ours);
    }

    private static void runScripts(RespClient client, Set<String> avoidedWords) {
        List<Family> families = Family.all();
        for (int seed = 0; seed < DifferentialTest.COMMANDS / SCRIPT_LENGTH; seed++) {
            runAndKeep(client, families.get(seed % families.size()), seed, avoidedWords);
        }
    }

    private static void runAndKeep(RespClient client, Family family, int seed, Set<String> avoidedWords) {
        Dice dice = new Dice(seed);
        List<List<String>> script = new ArrayList<>(family.setUp(dice));

        Stream.generate(() -> family.draw(dice)).limit(SCRIPT_LENGTH).forEach(script::add);
        script.addAll(family.finish());
        script.removeIf(command -> command.stream().anyMatch(avoidedWords::contains));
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
