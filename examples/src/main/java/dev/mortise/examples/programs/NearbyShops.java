package dev.mortise.examples.programs;

import java.util.List;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Point;
import org.springframework.data.redis.connection.RedisGeoCommands.GeoSearchCommandArgs;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.GeoOperations;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.domain.geo.GeoReference;
import org.springframework.data.redis.domain.geo.Metrics;

/** Finds the shops within a walk, through Spring Data Redis. */
final class NearbyShops {
    private static final String KEY = "shops";

    record Shop(String name, long meters) {}

    private final GeoOperations<String, String> geo;

    NearbyShops(RedisTemplate<String, String> template) {
        geo = template.opsForGeo();
    }

    void open(String name, Point position) {
        geo.add(KEY, position, name);
    }

    void close(String name) {
        geo.remove(KEY, name);
    }

    /** Nearest first. */
    List<Shop> within(double meters, Point customer) {
        GeoSearchCommandArgs options =
                GeoSearchCommandArgs.newGeoSearchArgs().includeDistance().sortAscending();
        return geo
                .search(KEY, GeoReference.fromCoordinate(customer), new Distance(meters, Metrics.METERS), options)
                .getContent()
                .stream()
                .map(hit -> new Shop(
                        hit.getContent().getName(), Math.round(hit.getDistance().getValue())))
                .toList();
    }

    /** Spring Boot does this for you, from {@code spring.data.redis.host} and {@code spring.data.redis.port}. */
    static JedisConnectionFactory connect(String host, int port) {
        JedisConnectionFactory connections = new JedisConnectionFactory(new RedisStandaloneConfiguration(host, port));
        connections.start();
        return connections;
    }

    static void demo(String host, int port) {
        JedisConnectionFactory connections = connect(host, port);
        try {
            NearbyShops shops = new NearbyShops(new StringRedisTemplate(connections));
            shops.open("Bakery", new Point(2.3470, 48.8540));
            shops.open("Bookshop", new Point(2.3471, 48.8526));
            shops.open("Florist", new Point(2.3560, 48.8520));
            shops.open("Grocer", new Point(2.2945, 48.8584));

            System.out.println("Shops within 1 km of Notre-Dame:");
            shops.within(1000, new Point(2.3499, 48.8530))
                    .forEach(shop -> System.out.println("  " + shop.name() + ", " + shop.meters() + " m"));
        } finally {
            connections.destroy();
        }
    }
}
