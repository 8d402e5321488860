package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.stream.Stream;

/** Tells the transactions that watch a key, and the commands that wait for it, that it has changed. */
public final class KeyChanges {
    final KeyListeners<Transaction> watchers = new KeyListeners<>();

    private final Keyspace keyspace;
    private final Waiters waiters;

    KeyChanges(Keyspace keyspace, Waiters waiters) {
        this.keyspace = keyspace;
        this.waiters = waiters;
    }

    boolean hasListeners() {
        return !watchers.isEmpty() || waiters.count() > 0;
    }

    void changed(DatabaseKey key) {
        watchers.of(key).forEach(Transaction::invalidate);
        waiters.markReady(key);
    }

    /** Call it before a database is emptied, with its number twice, or before two are swapped. */
    public void beforeReplacing(int first, int second) {
        Stream.concat(watchers.keys().stream(), waiters.keys().stream())
                .filter(key -> key.database() == first || key.database() == second)
                .filter(key -> holds(first, key.key()) || holds(second, key.key()))
                .forEach(this::changed);
    }

    private boolean holds(int database, Bytes key) {
        return keyspace.database(database).find(key, Database.hash(key)) != null;
    }
}
