package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.Usage;
import dev.mortise.engine.keyspace.ValueLedger;
import dev.mortise.engine.pubsub.KeyspaceEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps the data within {@code maxmemory}. It samples a few keys for each that must go, and remembers the least worthy that it has seen,
 * which comes close to the exact order with no list through the keys. Guarded by the engine's lock.
 */
final class Evictor {
    private static final int MAX_CANDIDATES = 16;

    /** Even no data counts as this much, so that the tiny limit with which tests provoke {@code -OOM} does so. */
    private static final long EMPTY_BYTES = 1024;

    /** After this a command goes ahead, and the next one or the background goes on. */
    private static final long SLICE_NANOS = 500_000;

    private static final int MAX_BACKGROUND_SLICES = 50;

    private record Candidate(long worth, int database, Database.Bookmark bookmark) {}

    private final Engine engine;
    private final Keyspace keyspace;
    private final Supplier<Integer> samples;
    /** The least worthy comes last. */
    private final List<Candidate> candidates = new ArrayList<>();

    private EvictionPolicy policy = EvictionPolicy.NOEVICTION;
    private long maxMemory;
    private volatile long limit = Long.MAX_VALUE;

    Evictor(Engine engine, Keyspace keyspace, Registry registry) {
        this.engine = engine;
        this.keyspace = keyspace;
        Usage usage = keyspace.usage();
        samples = registry.setting(Setting.integer("maxmemory-samples", 5, 1, 64));
        Settings.follow(registry, Setting.integer("lfu-log-factor", 10, 0, Integer.MAX_VALUE), usage::setLogFactor);
        Settings.follow(registry, Setting.integer("lfu-decay-time", 1, 0, Integer.MAX_VALUE), usage::setDecayMinutes);
        Settings.follow(registry, Setting.memory("maxmemory", 0), bytes -> configure(bytes, policy));
        Setting<EvictionPolicy> choice = Setting.choice("maxmemory-policy", EvictionPolicy.NOEVICTION);
        Settings.follow(registry, choice, chosen -> configure(maxMemory, chosen));
        registry.info("memory", info -> {
            info.addBytes("maxmemory", maxMemory);
            info.add("maxmemory_policy", choice.printer().apply(policy));
        });
    }

    private void configure(long bytes, EvictionPolicy chosen) {
        maxMemory = bytes;
        policy = chosen;
        candidates.clear();
        keyspace.usage().setByFrequency(chosen.goesByFrequency());
        // A cache whose heap is too small for its setting evicts sooner, rather than refuse writes.
        limit = bytes == 0
                ? Long.MAX_VALUE
                : chosen == EvictionPolicy.NOEVICTION ? bytes : Math.min(bytes, ValueLedger.MAX_CACHE_BYTES);
    }

    long maxMemory() {
        return maxMemory;
    }

    /** Evicts ahead of a command that may need memory, or throws the error that refuses it. */
    void makeRoom() {
        if (isOver() && engine.mayChangeByItself() && !evict()) {
            throw new CommandException("OOM command not allowed when used memory > 'maxmemory'.");
        }
    }

    void runInBackground() {
        boolean more = limit != Long.MAX_VALUE;
        for (int slice = 0; more && slice < MAX_BACKGROUND_SLICES; slice++) {
            more = engine.lock().callInBackground(() -> {
                boolean evicted = isOver() && engine.journal().isWritable() && engine.mayChangeByItself() && evict();
                engine.afterBackgroundChanges();
                return evicted;
            });
        }
    }

    private boolean isOver() {
        return Math.max(keyspace.ledger().usedMemory(), EMPTY_BYTES) > limit;
    }

    /** Returns false if there is too much data, and no key that may go. */
    private boolean evict() {
        long start = System.nanoTime();
        long now = engine.clock().millis();
        for (int count = 1; isOver(); count++) {
            if (policy == EvictionPolicy.NOEVICTION || !evictOne(now)) {
                return false;
            }
            if (count % MAX_CANDIDATES == 0 && System.nanoTime() - start > SLICE_NANOS) {
                engine.insight().latency().add("eviction-cycle", System.nanoTime() - start);
                break;
            }
        }
        return true;
    }

    private boolean evictOne(long now) {
        while (sample(now)) {
            while (!candidates.isEmpty()) {
                Candidate next = candidates.removeLast();
                RedisObject object = keyspace.database(next.database).find(next.bookmark);
                if (object != null
                        && (object.hasDeadline() || !policy.needsDeadline())
                        && policy.worth(object, keyspace.usage(), now) <= next.worth) {
                    engine.expirer()
                            .remove(next.database, object, next.bookmark.hash(), KeyspaceEvents.EVICTED, "evicted");
                    engine.statistics().evictedKeys++;
                    return true;
                }
            }
        }
        return false;
    }

    /** From one database, chosen by its share of the keys that may go. Returns whether there are any. */
    private boolean sample(long now) {
        long total = 0;
        int chosen = 0;
        for (int number = 0; number < keyspace.databaseCount(); number++) {
            Database database = keyspace.database(number);
            long count = policy.needsDeadline() ? database.keysWithDeadline() : database.size();
            total += count;
            chosen = count > 0 && (count == total || engine.random().nextLong(total) < count) ? number : chosen;
        }
        int number = chosen;
        boolean atRandom = policy == EvictionPolicy.ALLKEYS_RANDOM || policy == EvictionPolicy.VOLATILE_RANDOM;
        if (total > 0) {
            keyspace.database(number)
                    .sample(
                            atRandom ? 1 : samples.get(),
                            policy.needsDeadline(),
                            engine.random(),
                            object -> offer(number, object, now));
        }
        return total > 0;
    }

    private void offer(int database, RedisObject object, long now) {
        long worth = policy.worth(object, keyspace.usage(), now);
        if (candidates.size() == MAX_CANDIDATES) {
            if (worth >= candidates.getFirst().worth) {
                return;
            }
            candidates.removeFirst();
        }
        int place = candidates.size();
        while (place > 0 && candidates.get(place - 1).worth < worth) {
            place--;
        }
        candidates.add(place, new Candidate(worth, database, Database.Bookmark.of(object)));
    }
}
