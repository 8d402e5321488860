package dev.mortise.tests.differential;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Ddifferential.commands=1000000} gives each family a long run, {@code -Ddifferential.seed} other scripts, and {@code -Ddifferential.families} a pattern for their names. */
class DifferentialTest {
    static final int COMMANDS = Integer.getInteger("differential.commands", 10_000);
    private static final long SEED = Long.getLong("differential.seed", 0);

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private void check(Peer peer, Family family) {
        ServerProcess real = sandbox.peer(peer, sandbox.directory(), "--save", "", "--hz", 500);
        int port = sandbox.embedded(Mortise.builder()).port();
        new Differential(
                        new Subject(real.client(), real.connect()),
                        new Subject(sandbox.connect(port), sandbox.connect(port)),
                        family)
                .check(SEED, COMMANDS);
    }

    @ParameterizedTest
    @MethodSource("families")
    void agreesWithRedis(Family family) {
        check(Peer.REDIS, family);
    }

    static Stream<Named<Family>> families() {
        return Family.all().stream()
                .map(family -> Named.of(family.getClass().getSimpleName(), family))
                .filter(family -> family.getName().matches(System.getProperty("differential.families", ".*")));
    }

    @Test
    void polygonsAgreeWithValkey() {
        check(Peer.VALKEY, new GeoFamily(true));
    }
}
