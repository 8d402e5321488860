package dev.mortise.examples.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.programs.NearbyCars.Car;
import dev.mortise.examples.programs.NearbyShops.Shop;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.geo.Point;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.GeoCoordinate;
import redis.clients.jedis.RedisClient;

/** Positions are on the equator, where a hundredth of a degree is 1,112 m. */
class ProgramsTest {
    private static final String HOST = "127.0.0.1";
    private static final GeoCoordinate RIDER = new GeoCoordinate(0, 0);

    @AutoClose
    final Mortise server = Mortise.builder().port(0).start();

    @AutoClose
    final RedisClient redis = RedisClient.create(HOST, server.port());

    @AutoClose("destroy")
    final JedisConnectionFactory connections = NearbyShops.connect(HOST, server.port());

    private final OrderQueue queue = new OrderQueue(redis);
    private final NearbyCars cars = new NearbyCars(redis);

    @Test
    void ordersWaitByTheTimeTheyWereFirstPlaced() {
        queue.place("late", Instant.ofEpochMilli(2));
        queue.place("early", Instant.ofEpochMilli(1));
        queue.place("early", Instant.ofEpochMilli(3));

        assertEquals(2, queue.length());
        assertEquals(Optional.of(0L), queue.aheadOf("early"));
        assertEquals(Optional.of(1L), queue.aheadOf("late"));
    }

    @Test
    void removedOrderLetsTheOthersMoveUp() {
        queue.place("first", Instant.ofEpochMilli(1));
        queue.place("second", Instant.ofEpochMilli(2));

        assertTrue(queue.remove("first"));
        assertFalse(queue.remove("first"));
        assertEquals(Optional.empty(), queue.aheadOf("first"));
        assertEquals(Optional.of(0L), queue.aheadOf("second"));
    }

    @Test
    void nearestCarsComeWithTheirDetails() {
        for (int id : new int[] {3, 1, 5, 2}) {
            cars.register("" + id, "driver " + id);
            cars.move("" + id, "east", new GeoCoordinate(id * 0.01, 0));
        }

        assertEquals(
                List.of(new Car("1", "driver 1", 1112), new Car("2", "driver 2", 2225)),
                cars.nearest("east", RIDER, 2));
        assertEquals(3, cars.nearest("east", RIDER, 10).size(), "car 5 is beyond the pickup radius");
    }

    @Test
    void carIsOnlyInTheRegionItEnteredLast() {
        cars.register("1", "driver");
        cars.move("1", "east", new GeoCoordinate(0.01, 0));
        cars.move("1", "west", new GeoCoordinate(-0.02, 0));
        cars.move("1", "west", new GeoCoordinate(-0.01, 0));

        assertEquals(List.of(), cars.nearest("east", RIDER, 10));
        assertEquals(List.of(new Car("1", "driver", 1112)), cars.nearest("west", RIDER, 10));
    }

    @Test
    void openShopsWithinTheWalkComeNearestFirst() {
        NearbyShops shops = new NearbyShops(new StringRedisTemplate(connections));
        shops.open("far", new Point(0.03, 0));
        shops.open("next", new Point(-0.02, 0));
        shops.open("Café", new Point(0.01, 0));
        shops.open("closed", new Point(0, 0));
        shops.close("closed");

        assertEquals(List.of(new Shop("Café", 1112), new Shop("next", 2225)), shops.within(3000, new Point(0, 0)));
    }
}
