package dev.mortise.tests.differential;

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
        RespClient real = sandbox.peer(peer, sandbox.directory(), "--save", "").client();
        new Differential(
                        real,
                        sandbox.connect(sandbox.embedded(Mortise.builder()).port()),
                        family)
                .check(SEED, COMMANDS);
    }

    @Test
    void stringsAndKeys() {
        check(Peer.REDIS, new StringFamily());
    }

    @Test
    void bitmapsAndHyperLogLogs() {
        check(Peer.REDIS, new BitmapFamily());
        check(Peer.REDIS, new HyperLogLogFamily());
    }

    @Test
    void sortedSets() {
        check(Peer.REDIS, new SortedSetFamily());
    }

    @Test
    void geo() {
        check(Peer.REDIS, new GeoFamily(false));
    }

    @Test
    void geoPolygons() {
        check(Peer.VALKEY, new GeoFamily(true));
    }
}
