package dev.mortise.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@WithMortise(modules = BloomModule.class)
class BloomTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new BloomModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        if (random.nextBoolean()) {
            client.call("BLOOM.RESERVE", key, random.nextInt(500), 0.05);
        }
        client.call("BLOOM.ADD", key, random.nextInt(100));
    }

    @Test
    void missesNothingAndKeepsItsErrorRate(TestServer server) {
        server.call("CONFIG", "SET", "appendfsync", "no");
        server.call("BLOOM.RESERVE", "seen", 5000, 0.01);
        IntStream.range(0, 5000).forEach(item -> server.call("BLOOM.ADD", "seen", item));
        server.restart();
        assertEquals(
                5000,
                IntStream.range(0, 5000)
                        .mapToLong(item -> server.callLong("BLOOM.HAS", "seen", item))
                        .sum());
        assertEquals(
                200,
                IntStream.range(5000, 25_000)
                        .mapToDouble(item -> (double) server.callLong("BLOOM.HAS", "seen", item))
                        .sum(),
                60);
    }
}
