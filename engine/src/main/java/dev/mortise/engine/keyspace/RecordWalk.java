package dev.mortise.engine.keyspace;

import dev.mortise.structures.BlockArena;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Takes the addresses of records, and visits the records a group at a time, so that their cache misses overlap. */
final class RecordWalk implements LongConsumer {
    private static final int MAX_GROUP_SIZE = 64;

    private final BlockArena arena;
    private final Consumer<RedisObject> visitor;
    private final long[] addresses;
    private int count;

    /** Takes what was loaded, so that the compiler cannot drop the loads. */
    long sink;

    RecordWalk(BlockArena arena, long expectedCount, Consumer<RedisObject> visitor) {
        this.addresses = new long[Math.clamp(expectedCount, 1, MAX_GROUP_SIZE)];
        this.arena = arena;
        this.visitor = visitor;
    }

    @Override
    public void accept(long address) {
        addresses[count++] = address;
        if (count == addresses.length) {
            flush();
        }
    }

    /** Visits the records that are still waiting. */
    void flush() {
        sink += arena.touchAll(addresses, count);
        for (int i = 0; i < count; i++) {
            visitor.accept(RedisObject.at(arena, addresses[i]));
        }
        count = 0;
    }
}
