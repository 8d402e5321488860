package dev.mortise.api;

/** Reacts to keyspace events: see {@link Registry#onEvents}. */
@FunctionalInterface
public interface KeyListener {
    /**
     * Runs after the command that caused the event, and before any other. What it writes is logged in one transaction with that
     * command, so it does not run again in a replay. Its own writes cause no calls of listeners.
     *
     * @param call has the key's database selected, no arguments, and a reply that nobody reads
     * @param event a name as in Redis's keyspace notifications, such as {@code set}, {@code del} or {@code expired}; or {@code flushdb}
     *     with an empty key
     */
    void onEvent(Call call, String event, Bytes key);
}
