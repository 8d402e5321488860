package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.engine.clients.Profile;
import dev.mortise.engine.clients.Tracking;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the transactions that watch a key, the commands that wait for it and the clients that cache it that it has changed. */
public final class KeyChanges {
    final KeyListeners<Transaction> watchers = new KeyListeners<>();

    private final Keyspace keyspace;
    private final Waiters waiters;
    private final Tracking tracking;

    KeyChanges(Keyspace keyspace, Waiters waiters, Tracking tracking) {
        this.tracking = tracking;
        this.keyspace = keyspace;
        this.waiters = waiters;
    }

    boolean hasListeners() {
        return !watchers.isEmpty() || waiters.count() > 0 || tracking.isOn();
    }

    /** The writer is null if no client is. */
    void changed(DatabaseKey key, @Nullable Profile writer) {
        if (tracking.isOn()) {
            tracking.changed(key.key(), writer);
        }
        watchers.of(key).forEach(Transaction::invalidate);
        waiters.markReady(key);
    }

    /** Call it before a database is emptied, with its number twice, or before two are swapped. */
    public void beforeReplacing(int first, int second) {
        Stream.concat(watchers.keys().stream(), waiters.keys().stream())
                .filter(key -> key.database() == first || key.database() == second)
                .filter(key -> holds(first, key.key()) || holds(second, key.key()))
                .forEach(key -> changed(key, null));
        tracking.changedAll();
    }

    /** Call it before all the data is replaced by other data. */
    void beforeReplacingAll() {
        Stream.concat(watchers.keys().stream(), waiters.keys().stream()).forEach(key -> changed(key, null));
        tracking.changedAll();
    }

    private boolean holds(int database, Bytes key) {
        return keyspace.database(database).find(key, Database.hash(key)) != null;
    }
}
