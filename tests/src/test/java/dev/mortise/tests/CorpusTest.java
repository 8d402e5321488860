package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.StartupException;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CorpusTest {
    private static final Set<String> REFUSED = Set.of("redis-8.8/array.rdb");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();

    static List<Fixture> fixtures() throws IOException {
        return Fixture.all().stream()
                .filter(fixture -> !REFUSED.contains(fixture.toString()))
                .toList();
    }

    private RespClient start(Fixture fixture) throws IOException {
        fixture.copyTo(directory);
        return sandbox.connect(
                sandbox.embedded(Mortise.builder().directory(directory).set("save", ""))
                        .port());
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void loadsToItsContents(Fixture fixture) throws IOException {
        fixture.assertHeldBy(start(fixture));
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void savedAgainItLoadsInBothPeers(Fixture fixture) throws IOException {
        RespClient mortise = start(fixture);
        for (Peer peer :
                fixture.toString().endsWith("stream-extras.rdb") ? List.of(Peer.REDIS) : List.of(Peer.values())) {
            mortise.ok("CONFIG", "SET", "rdb-dialect", peer);
            mortise.ok("SAVE");
            Path copy = sandbox.directory();
            Files.copy(directory.resolve("dump.rdb"), copy.resolve("dump.rdb"));
            RespClient client = sandbox.peer(peer, copy, "--save", "").client();
            fixture.assertHeldBy(client);
            if (fixture.toString().endsWith("functions.rdb")) {
                assertEquals(1, client.integer("FCALL", "one", 0));
            }
        }
    }

    @Test
    void whatCannotBeKeptIsRefusedByKeyAndCause() throws IOException {
        Files.copy(Repository.CORPUS.resolve("redis-8.8/array.rdb"), directory.resolve("dump.rdb"));
        Map<String, String> before = Directories.contents(directory);
        String refusal = assertThrows(StartupException.class, Mortise.builder().directory(directory)::start)
                .getMessage();
        assertTrue(
                Pattern.compile("dump.rdb at offset \\d+, key \".+\": it is an array")
                        .matcher(refusal)
                        .find(),
                refusal);
        assertEquals(before, Directories.contents(directory));
    }
}
