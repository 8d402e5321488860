package dev.mortise.tests.differential;

import dev.mortise.tests.support.ServerProcess;
import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code -Ddifferential.commands=1000000} gives each family a long run, and {@code -Ddifferential.seed} other scripts. */
class DifferentialTest {
    static final int COMMANDS = Integer.getInteger("differential.commands", 40_000);
    private static final long SEED = Long.getLong("differential.seed", 0);

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private void check(Peer peer, Family family) {
        ServerProcess real = sandbox.peer(peer, sandbox.directory(), "--save", "", "--hz", 500);
int port = sandbox.embedded(Mortise.builder()).port();
new Differential(new Subject(real.client(), real.connect()), new Subject(sandbox.connect(port), sandbox.connect(port)), family).check(SEED, COMMANDS);
    }

    @Test
    void stringsAndKeys() {
        check(Peer.REDIS, new StringFamily());
    }

    @Test
    void sortedSets() {
        check(Peer.REDIS, new SortedSetFamily());
    }

    @Test
    void lists() {
        check(Peer.REDIS, new ListFamily());
    }

    @Test
    void sort() {
        check(Peer.REDIS, new SortFamily());
    }

    @Test
    void geo() {
        check(Peer.REDIS, new GeoFamily(false));
    }

    @Test
    void geoPolygons() {
        check(Peer.VALKEY, new GeoFamily(true));
    }

    @Test
    void streams() {
        check(Peer.REDIS, new StreamFamily());
    }
}
