package dev.mortise.types.stream;

/** The record of an entry that has been delivered, and not yet acknowledged. */
record Pending(StreamId id, GroupConsumer owner, long deliveryTime, long deliveryCount) {
    long idleTime(long now) {
        return now - deliveryTime;
    }

    boolean hasIdled(long millis, long now) {
        return millis == 0 || idleTime(now) >= millis;
    }
}
