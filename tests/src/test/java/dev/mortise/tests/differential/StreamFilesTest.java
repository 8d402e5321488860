package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What random scripts leave in streams comes back from the log, from its rewrite and from a dump, here and on the peers. */
class StreamFilesTest {
    private static final int SCRIPTS = Integer.getInteger("differential.commands", 24_000) / 400;

    /** An idle poll moves a consumer's seen time, and is not logged. */
    private static final Set<String> NOT_LOGGED = Set.of("seen-time");

    /** A peer's replay takes the times from its clock. The peers work the lag out differently, and Redis caps the count that it comes from. */
    private static final Set<String> PEER_SPECIFIC = Set.of("seen-time", "active-time", "lag", "entries-read");

    private static final Set<String> NOT_IN_VALKEY =
            Set.of("idmp-duration", "idmp-maxsize", "iids-duplicates", "nacked-count");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();

    @Test
    void logAndRewriteGiveTheLiveState() {
        List<Object> live;
        try (Mortise mortise = startMortise()) {
            RespClient client = sandbox.connect(mortise.port());
            runScripts(client, command -> true);
            live = state(client, NOT_LOGGED);
        }
        try (Mortise mortise = startMortise()) {
            RespClient client = sandbox.connect(mortise.port());
            assertSameState(live, state(client, NOT_LOGGED));
            live = state(client, Set.of());
            client.rewriteLog();
        }
        assertSameState(live, state(sandbox.connect(startMortise().port()), Set.of()));
    }

    @ParameterizedTest
    @CsvSource({"REDIS, false", "REDIS, true", "VALKEY, false", "VALKEY, true"})
    void peerReplaysOurLog(Peer peer, boolean rewritten) {
        List<Object> live;
        try (Mortise mortise = startMortise()) {
            RespClient client = sandbox.connect(mortise.port());
            runScripts(client, command -> rewritten ? isHeldBy(peer, command) : isKnownTo(peer, command));
            live = state(client, with(peer, PEER_SPECIFIC));
            if (rewritten) {
                client.rewriteLog();
            }
        }
        assertSameState(live, state(startPeer(peer).client(), with(peer, PEER_SPECIFIC)));
    }

    /** The peers lose some changes in their own replay, so that is the one to compare with. */
    @ParameterizedTest
    @CsvSource({"REDIS, false", "REDIS, true", "VALKEY, false", "VALKEY, true"})
    void weReplayThePeersLog(Peer peer, boolean rewritten) {
        ServerProcess server = startPeer(peer);
        runScripts(server.client(), command -> isKnownTo(peer, command));
        if (rewritten) {
            server.client().rewriteLog();
        }
        assertEquals(0, server.terminate());
        server.restart();
        List<Object> replayed = state(server.client(), with(peer, PEER_SPECIFIC));
        server.kill();
        assertSameState(replayed, state(sandbox.connect(startMortise().port()), with(peer, PEER_SPECIFIC)));
    }

    @ParameterizedTest
    @EnumSource
    void dumpPayloadsMoveBothWays(Peer peer) {
        RespClient theirs = startPeer(peer).client();
        RespClient ours = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        for (List<RespClient> pair : List.of(List.of(ours, theirs), List.of(theirs, ours))) {
            pair.forEach(client -> client.ok("FLUSHALL"));
            runScripts(pair.get(0), command -> isHeldBy(peer, command));
            pair.get(0).restoreCommands().forEach(pair.get(1)::ok);
            Set<String> ignored = with(peer, Set.of("lag"));
            assertSameState(state(pair.get(0), ignored), state(pair.get(1), ignored));
        }
    }

    private static Set<String> with(Peer peer, Set<String> ignored) {
        return peer == Peer.REDIS
                ? ignored
                : Stream.concat(ignored.stream(), NOT_IN_VALKEY.stream()).collect(Collectors.toSet());
    }

    private Mortise startMortise() {
        return sandbox.embedded(Mortise.builder()
                .directory(directory)
                .set("save", "")
                .set("appendonly", "yes")
                .set("appendfsync", "no")
                .set("aof-use-rdb-preamble", "no"));
    }

    private ServerProcess startPeer(Peer peer) {
        return sandbox.peer(
                peer,
                directory,
                "--save",
                "",
                "--appendonly",
                "yes",
                "--aof-use-rdb-preamble",
                "no",
                "--sanitize-dump-payload",
                "yes");
    }

    private static boolean isKnownTo(Peer peer, List<String> command) {
        return peer == Peer.REDIS
                || (isHeldBy(peer, command)
                        && Collections.disjoint(command, List.of("XDELEX", "XACKDEL", "DELREF", "ACKED", "KEEPREF")));
    }

    private static boolean isHeldBy(Peer peer, List<String> command) {
        return peer == Peer.REDIS || Collections.disjoint(command, List.of("XNACK", "XCFGSET"));
    }

    /** Each script's keys are kept under names of their own. */
    private static void runScripts(RespClient client, Predicate<List<String>> allowed) {
        StreamFamily family = new StreamFamily();
        for (int seed = 0; seed < SCRIPTS; seed++) {
            Dice dice = new Dice(seed);
            List<List<String>> script = new ArrayList<>(family.setUp(dice));
            Stream.generate(() -> family.draw(dice))
                    .filter(allowed)
                    .limit(dice.between(10, 300))
                    .forEach(script::add);
            for (String key : Dice.KEYS) {
                script.add(words("RENAME", key, key + seed));
            }
            script.forEach(command -> client.send(command.toArray()));
            script.forEach(command -> client.read());
        }
    }

    private static List<Object> state(RespClient client, Set<String> ignored) {
        return client.list("KEYS", "*").stream()
                .sorted(Comparator.comparing(Object::toString))
                .filter(key -> client.call("TYPE", key).equals(new Resp.Status("stream")))
                .<Object>map(key -> List.of(
                        key, StreamFamily.comparable(client.call("XINFO", "STREAM", key, "FULL", "COUNT", 0), ignored)))
                .toList();
    }

    private static void assertSameState(List<Object> expected, List<Object> actual) {
        assertTrue(expected.size() > SCRIPTS);
        assertIterableEquals(expected, actual);
    }
}
