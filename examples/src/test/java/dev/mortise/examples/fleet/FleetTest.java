package dev.mortise.examples.fleet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Bytes;
import dev.mortise.api.RedisModule;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import dev.mortise.testkit.TestServer;
import dev.mortise.testkit.WithMortise;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

@WithMortise(modules = FleetModule.class)
class FleetTest extends DataTypeContract {
    @Override
    protected RedisModule module() {
        return new FleetModule();
    }

    @Override
    protected void mutate(TestClient client, String key, RandomGenerator random) {
        if (random.nextInt(8) == 0) {
            client.call("FLEET.DEL", key, random.nextInt(90));
        } else {
            client.call(
                    "FLEET.SET",
                    key,
                    random.nextInt(90),
                    random.nextDouble(-180, 180),
                    random.nextDouble(-90, 90),
                    "tag" + random.nextInt(2),
                    random.nextInt(3));
        }
    }

    @Override
    protected void read(TestClient client, String key) {
        client.call("FLEET.NEAR", key, 13, 52, 5, "tag0", 1);
        client.call("FLEET.GET", key, 1);
    }

    @Test
    void nearestEqualsBruteForceAcrossTheDateLineAndInOneSpot() {
        RandomGenerator random = new SplittableRandom(4);
        Fleet fleet = new Fleet();
        for (int round = 0; round < 6000; round++) {
            boolean inTheDepot = random.nextInt(10) == 0;
            Car car = new Car(
                    Bytes.of(random.nextInt(1500)),
                    inTheDepot ? 180 : Math.IEEEremainder(random.nextDouble(179, 181), 360),
                    inTheDepot ? 88 : random.nextDouble(87, 90),
                    Map.of(Bytes.of("kind"), Bytes.of(random.nextInt(random.nextInt(1, 99)))));
            if (random.nextInt(5) == 0) {
                fleet.remove(car.id());
            } else {
                fleet.put(car);
            }
            Map<Bytes, Bytes> filter = random.nextBoolean() ? car.attributes() : Map.of();
            if (round % 10 == 0) {
                assertEquals(
                        fleet.cars().stream()
                                .filter(other ->
                                        filter.isEmpty() || other.attributes().equals(filter))
                                .sorted(Comparator.comparingDouble(
                                                (Car other) -> car.position().squaredDistance(other.position(), 0))
                                        .thenComparing(Car::id))
                                .limit(10)
                                .toList(),
                        fleet.byPlace.nearest(car.position(), 10, filter).stream()
                                .map(Octree.Match::car)
                                .toList());
            }
        }
    }

    @Test
    void distancesAreThoseOfTheGeoCommands(TestServer server) {
        server.call("FLEET.SET", "cars", "van", 15.087269, 37.502669, "kind", "van");
        server.call("FLEET.SET", "cars", "cab", 13.4, 38.1, "kind", "cab");
        assertEquals(
                List.of(List.of("van", 166_274L)),
                server.callText("FLEET.NEAR", "cars", 13.361389, 38.115556, 10, "kind", "van"));
    }
}
