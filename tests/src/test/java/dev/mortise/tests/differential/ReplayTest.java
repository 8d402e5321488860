package dev.mortise.tests.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Contents;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After {@code kill -9} the log gives the live state, also for the commands whose effect is random or follows the clock. */
class ReplayTest {

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void replayedStateEqualsTheLiveOne() {
        ServerProcess server = sandbox.mortise(sandbox.directory(), "--save", "", "--auto-aof-rewrite-percentage", 0);
        RandomWrites.run(server.client(), 0, RandomWrites.SCRIPT_COUNT, Set.of());
        Map<String, Object> live = RandomWrites.kept(server.client());
        assertTrue(live.size() > RandomWrites.SCRIPT_COUNT);

        server.restart();
        Contents.assertSame(live, RandomWrites.kept(server.client()));
    }

    @ParameterizedTest
    @EnumSource
    void aPeersLogGivesThePeersState(Peer peer) {
        ServerProcess server = sandbox.peer(
                peer, sandbox.directory(), "--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", 0);
        // Redis logs an impossible count of entries read as it was given, and Mortise believes a log.
        RandomWrites.run(server.client(), 0, RandomWrites.SCRIPT_COUNT, Set.of("ENTRIESREAD"));
        // Not its live state, which a peer's own replay does not quite restore.
        server.restart();
        Map<String, Object> replayed = RandomWrites.kept(server.client());
        server.kill();
        Mortise mortise = sandbox.embedded(Mortise.builder().directory(server.directory()));
        Map<String, Object> ours = RandomWrites.kept(sandbox.connect(mortise.port()));
        // The last digit of a stored distance depends on the maths library that replays the search.
        Stream.of(replayed, ours).forEach(keys -> keys.keySet().removeIf(key -> key.endsWith("distances")));
        Contents.assertSame(replayed, ours);
    }
}
