package dev.mortise.examples.programs;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import redis.clients.jedis.GeoCoordinate;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.args.GeoUnit;
import redis.clients.jedis.params.GeoSearchParam;
import redis.clients.jedis.resps.GeoRadiusResponse;

/**
 * Finds the cars nearest to a rider. Each region has a GEO set of its own, which holds only ids and positions. A car's
 * details and its current region are in keys beside it.
 */
final class NearbyCars {
    private static final double PICKUP_RADIUS_METERS = 5000;

    record Car(String id, String details, long meters) {}

    private final RedisClient redis;

    NearbyCars(RedisClient redis) {
        this.redis = redis;
    }

    void register(String id, String details) {
        redis.set(detailsKey(id), details);
    }

    /** A car that enters a region leaves its last one. */
    void move(String id, String region, GeoCoordinate position) {
        String lastRegion = redis.setGet("car:" + id + ":region", region);
        if (lastRegion != null && !lastRegion.equals(region)) {
            redis.zrem(carsKey(lastRegion), id);
        }
        redis.geoadd(carsKey(region), Map.of(id, position));
    }

    /** Takes two round trips, whatever the count: one search, and one {@code MGET} of the details. */
    List<Car> nearest(String region, GeoCoordinate rider, int count) {
        GeoSearchParam search = new GeoSearchParam()
                .fromLonLat(rider)
                .byRadius(PICKUP_RADIUS_METERS, GeoUnit.M)
                .asc()
                .count(count)
                .withDist();
        List<GeoRadiusResponse> hits = redis.geosearch(carsKey(region), search);
        if (hits.isEmpty()) {
            return List.of();
        }
        List<String> ids =
                hits.stream().map(GeoRadiusResponse::getMemberByString).toList();
        List<String> details =
                redis.mget(ids.stream().map(NearbyCars::detailsKey).toArray(String[]::new));
        return IntStream.range(0, hits.size())
                .mapToObj(i -> new Car(
                        ids.get(i), details.get(i), Math.round(hits.get(i).getDistance())))
                .toList();
    }

    private static String carsKey(String region) {
        return "cars:" + region;
    }

    private static String detailsKey(String id) {
        return "car:" + id + ":details";
    }

    static void demo(String host, int port) {
        try (RedisClient redis = RedisClient.create(host, port)) {
            NearbyCars cars = new NearbyCars(redis);
            cars.register("17", "Ada, blue hatchback");
            cars.register("23", "Bruno, black van");
            cars.register("42", "Chen, white saloon");
            cars.move("17", "berlin", new GeoCoordinate(13.3777, 52.5163));
            cars.move("23", "berlin", new GeoCoordinate(13.4010, 52.5190));
            cars.move("42", "potsdam", new GeoCoordinate(13.0645, 52.3906));
            GeoCoordinate alexanderplatz = new GeoCoordinate(13.4132, 52.5219);
            print("The two cars nearest to Alexanderplatz:", cars.nearest("berlin", alexanderplatz, 2));

            cars.move("42", "berlin", new GeoCoordinate(13.4094, 52.5208));
            print("After car 42 has come over from Potsdam:", cars.nearest("berlin", alexanderplatz, 2));
        }
    }

    private static void print(String title, List<Car> cars) {
        System.out.println(title);
        cars.forEach(
                car -> System.out.println("  car " + car.id() + " (" + car.details() + "), " + car.meters() + " m"));
    }
}
