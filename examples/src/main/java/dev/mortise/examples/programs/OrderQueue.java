package dev.mortise.examples.programs;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.ZAddParams;

/** Orders wait in a sorted set, scored by the time they were placed. An order's rank is the number ahead of it. */
final class OrderQueue {
    private static final String KEY = "orders";

    private final RedisClient redis;

    OrderQueue(RedisClient redis) {
        this.redis = redis;
    }

    /** An order that is sent twice keeps its place. */
    void place(String order, Instant time) {
        redis.zadd(
                KEY,
                (double) time.toEpochMilli(),
                order,
                ZAddParams.zAddParams().nx());
    }

    /** Empty if the order is not waiting. */
    Optional<Long> aheadOf(String order) {
        return Optional.ofNullable(redis.zrank(KEY, order));
    }

    long length() {
        return redis.zcard(KEY);
    }

    /** Takes out an order that was served or cancelled, and returns whether it was waiting. */
    boolean remove(String order) {
        return redis.zrem(KEY, order) == 1;
    }

    static void demo(String host, int port) {
        try (RedisClient redis = RedisClient.create(host, port)) {
            OrderQueue queue = new OrderQueue(redis);
            Instant noon = Instant.parse("2030-01-01T12:00:00Z");
            for (int second = 0; second < 1000; second++) {
                queue.place("order:" + second, noon.plusSeconds(second));
            }
            queue.printPlaceOf("order:700");

            System.out.println("order:0 is served, and order:350 and order:900 are cancelled");
            List.of("order:0", "order:350", "order:900").forEach(queue::remove);
            queue.printPlaceOf("order:700");
        }
    }

    private void printPlaceOf(String order) {
        System.out.println(length() + " orders wait, " + aheadOf(order).orElseThrow() + " of them ahead of " + order);
    }
}
