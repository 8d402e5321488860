package dev.mortise.engine;

import dev.mortise.api.Bytes;

/** A key in one database. It is comparable so that keys which collide in a {@link java.util.HashMap} stay cheap. */
record DatabaseKey(int database, Bytes key) implements Comparable<DatabaseKey> {
    @Override
    public int compareTo(DatabaseKey other) {
        return database == other.database ? key.compareTo(other.key) : Integer.compare(database, other.database);
    }
}
