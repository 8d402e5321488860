package dev.mortise.engine;

import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.Usage;

/** Which keys go when the data outgrows {@code maxmemory}. */
enum EvictionPolicy {
    VOLATILE_LRU,
    VOLATILE_LFU,
    VOLATILE_RANDOM,
    VOLATILE_TTL,
    ALLKEYS_LRU,
    ALLKEYS_LFU,
    ALLKEYS_RANDOM,
    NOEVICTION;

    boolean needsDeadline() {
        return this == VOLATILE_LRU || this == VOLATILE_LFU || this == VOLATILE_RANDOM || this == VOLATILE_TTL;
    }

    boolean goesByFrequency() {
        return this == VOLATILE_LFU || this == ALLKEYS_LFU;
    }

    /** The key with the least goes first. It never falls while a key is left alone, but by the decay of a counter. */
    long worth(RedisObject object, Usage usage, long now) {
        return switch (this) {
            case VOLATILE_LRU, ALLKEYS_LRU -> now / 1000 - usage.idleSeconds(object, now);
            case VOLATILE_LFU, ALLKEYS_LFU -> usage.frequency(object, now);
            case VOLATILE_TTL -> object.deadline();
            case VOLATILE_RANDOM, ALLKEYS_RANDOM, NOEVICTION -> 0;
        };
    }
}
