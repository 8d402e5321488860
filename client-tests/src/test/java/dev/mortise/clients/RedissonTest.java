package dev.mortise.clients;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.redisson.Redisson;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RBucket;
import org.redisson.api.RDelayedQueue;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryCreatedListener;
import org.redisson.api.map.event.EntryExpiredListener;
import org.redisson.api.map.event.EntryRemovedListener;
import org.redisson.api.map.event.EntryUpdatedListener;
import org.redisson.config.Config;

/** Redisson's objects, which are Lua scripts that pack binary values with {@code struct}. */
@SuppressWarnings("deprecation") // The delayed queue's successor is not in the free edition.
class RedissonTest extends ClientTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final List<Integer> ONE_FOR_EACH_CALL =
            IntStream.rangeClosed(1, THREADS * ROUNDS).boxed().toList();

    private RedissonClient redisson;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void connect() {
        // The client's own timer for expiry events, which would otherwise first fire after five seconds.
        Config config = new Config().setMinCleanUpDelay(1);
        config.useSingleServer().setAddress("redis://" + Server.HOST + ":" + server.port());
        redisson = Redisson.create(config);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void disconnect() {
        redisson.shutdown();
    }

    @Test
    void lockIsReentrantAndBelongsToItsThread() {
        RLock lock = redisson.getLock("reentrant");
        assertTrue(lock.tryLock());
        assertTrue(lock.tryLock());
        assertEquals(2, lock.getHoldCount());
        lock.unlock();
        assertFalse(anotherThreadGets(lock));
        lock.unlock();
        assertTrue(anotherThreadGets(lock));
        assertThrows(IllegalMonitorStateException.class, lock::unlock);
    }

    @Test
    void lockEndsWithItsLease() {
        RLock lock = redisson.getLock("leased");
        lock.lock(20, MILLISECONDS);
        eventually().until(() -> anotherThreadGets(lock));
    }

    @Test
    void contendedLockLosesNoUpdate() throws Exception {
        RLock lock = redisson.getLock("contended");
        RBucket<Integer> counter = redisson.getBucket("guarded");
        counter.set(0);
        List<Integer> counts = contend(() -> {
            lock.lock();
            try {
                int count = counter.get() + 1;
                counter.set(count);
                return count;
            } finally {
                lock.unlock();
            }
        });
        assertEquals(ONE_FOR_EACH_CALL, sorted(counts));
        assertFalse(lock.isLocked());
    }

    @Test
    void mapCacheTellsItsListenersOfEachChange() {
        RMapCache<String, String> cache = redisson.getMapCache("watched");
        Set<String> events = ConcurrentHashMap.newKeySet();
        cache.addListener((EntryCreatedListener<String, String>) e -> events.add("created " + e.getValue()));
        cache.addListener(
                (EntryUpdatedListener<String, String>) e -> events.add(e.getOldValue() + " to " + e.getValue()));
        cache.addListener((EntryRemovedListener<String, String>) e -> events.add("removed " + e.getOldValue()));
        cache.addListener((EntryExpiredListener<String, String>) e -> events.add("expired " + e.getValue()));

        cache.put("drink", "tea");
        assertEquals("tea", cache.put("drink", "milk"));
        assertEquals("milk", cache.remove("drink"));
        cache.put("food", "ice", 20, MILLISECONDS);

        Set<String> expected = Set.of("created tea", "tea to milk", "removed milk", "created ice", "expired ice");
        eventually().untilAsserted(() -> assertEquals(expected, events));
        assertNull(cache.get("food"));
    }

    @Test
    void contendedMapCacheGivesEachKeyToOneThread() throws Exception {
        RMapCache<Integer, Long> cache = redisson.getMapCache("claims");
        AtomicInteger calls = new AtomicInteger();
        List<Boolean> won = contend(() -> cache.putIfAbsent(
                        calls.getAndIncrement() / THREADS,
                        Thread.currentThread().threadId(),
                        1,
                        HOURS)
                == null);
        assertEquals(ROUNDS, Collections.frequency(won, true));
        assertEquals(ROUNDS, cache.size());
    }

    @Test
    void rateLimiterGivesPermitsBack() {
        RRateLimiter limiter = redisson.getRateLimiter("refilled");
        assertTrue(limiter.trySetRate(RateType.OVERALL, 2, Duration.ofMillis(20)));
        assertTrue(limiter.tryAcquire(2));
        assertTrue(limiter.tryAcquire(2, PATIENCE));
    }

    @Test
    void contendedRateLimiterGrantsExactlyItsRate() throws Exception {
        RRateLimiter limiter = redisson.getRateLimiter("scarce");
        limiter.trySetRate(RateType.OVERALL, 30, HOUR);
        assertEquals(30, Collections.frequency(contend(limiter::tryAcquire), true));
        assertEquals(0, limiter.availablePermits());
    }

    @Test
    void delayedQueueDeliversOnlyWhatIsDue() throws InterruptedException {
        RBlockingQueue<String> due = redisson.getBlockingQueue("mail");
        RDelayedQueue<String> delayed = redisson.getDelayedQueue(due);
        delayed.offer("later", 1, HOURS);
        delayed.offer("soon", 20, MILLISECONDS);
        assertEquals("soon", due.take());
        assertNull(due.poll());
        assertEquals(List.of("later"), delayed.readAll());
    }

    @Test
    void contendedDelayedQueueDeliversEachItemOnce() throws Exception {
        RBlockingQueue<Integer> due = redisson.getBlockingQueue("jobs");
        RDelayedQueue<Integer> delayed = redisson.getDelayedQueue(due);
        AtomicInteger jobs = new AtomicInteger();
        List<Integer> taken = contend(() -> {
            delayed.offer(jobs.incrementAndGet(), 1, MILLISECONDS);
            return due.take();
        });
        assertEquals(ONE_FOR_EACH_CALL, sorted(taken));
        assertEquals(0, delayed.size() + due.size());
    }

    @Test
    void bloomFilterKnowsItsMembers() {
        RBloomFilter<Integer> filter = redisson.getBloomFilter("seen");
        assertTrue(filter.tryInit(1000, 0.001));
        assertEquals(100, filter.add(ONE_FOR_EACH_CALL));
        assertFalse(filter.add(1));
        assertEquals(100, filter.contains(ONE_FOR_EACH_CALL));
        assertEquals(0, filter.contains(ONE_FOR_EACH_CALL.stream().map(n -> -n).toList()));
        assertEquals(100.0, (double) filter.count(), 5);
    }

    /** One test for all four, as each restart costs a JVM's start. */
    @Test
    void objectsOutliveARestart() throws IOException, InterruptedException {
        RLock lock = redisson.getLock("kept lock");
        assertTrue(lock.tryLock(0, 1, HOURS));
        RMapCache<String, String> cache = redisson.getMapCache("kept cache");
        cache.put("drink", "tea", 1, HOURS);
        RRateLimiter limiter = redisson.getRateLimiter("kept limiter");
        limiter.trySetRate(RateType.OVERALL, 3, HOUR);
        limiter.acquire(2);
        RBlockingQueue<String> due = redisson.getBlockingQueue("kept queue");
        RDelayedQueue<String> delayed = redisson.getDelayedQueue(due);
        delayed.offer("later", 1, HOURS);
        delayed.destroy(); // Stops the client's timer, so that the next item is still waiting at the restart.
        delayed.offer("soon", 1, MILLISECONDS);

        server.restart();

        assertFalse(anotherThreadGets(lock));
        lock.unlock();
        assertTrue(anotherThreadGets(lock));

        assertEquals(Map.of("drink", "tea"), cache.readAllMap());
        assertTrue(cache.remainTimeToLive("drink") > 0);

        assertTrue(limiter.tryAcquire());
        assertFalse(limiter.tryAcquire());

        delayed = redisson.getDelayedQueue(due);
        assertEquals("soon", due.take());
        assertEquals(List.of("later"), delayed.readAll());
    }

    private static boolean anotherThreadGets(RLock lock) {
        return CompletableFuture.supplyAsync(lock::tryLock, Thread::startVirtualThread)
                .join();
    }
}
