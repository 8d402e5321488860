package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The record of an entry that has been delivered, and not yet acknowledged.
 *
 * @param owner null once it has been released
 */
record Pending(StreamId id, @Nullable GroupConsumer owner, long deliveryTime, long deliveryCount) {
    static long countAfterDelivery(long count) {
        return count == Long.MAX_VALUE ? count : count + 1;
    }

    Bytes ownerName() {
        return owner == null ? Bytes.EMPTY : owner.name;
    }

    /** -1 for one that has been released. */
    long idleTime(long now) {
        return owner == null ? -1 : Math.max(0, now - deliveryTime);
    }

    boolean hasIdled(long millis, long now) {
        return owner == null || idleTime(now) >= millis;
    }
}
