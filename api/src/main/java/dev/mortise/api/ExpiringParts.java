package dev.mortise.api;

/**
 * Gives parts of a value deadlines of their own, as the fields of a hash have. The engine removes the expired parts
 * before any handler sees the value, and in the background. Nothing expires during a replay.
 *
 * @param <T> the class of the values
 */
public interface ExpiringParts<T> {
    /**
     * The earliest deadline in Unix milliseconds, or {@link Keys#NO_DEADLINE}. It runs at every lookup of a value that has
     * one, so it must be quick, and change nothing.
     */
    long nextDeadline(T value);

    /** Removes the parts whose deadline is before {@code now}, and emits commands that would do the same. */
    void expire(Bytes key, T value, long now, Rewriter.Commands log);

    /** The name of the keyspace event that follows; empty if no client need know, not even one that watches the key. */
    String event();
}
