package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.keyspace.Contents;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills an engine with the keys of a snapshot. One thread may prepare keys while another adds earlier ones. */
public final class KeyLoader {
    /** Enough to overlap the cache misses, and few enough that the slots are still cached when their keys go in. */
    private static final int KEYS_PER_PREFETCH = 128;

    private final Engine engine;
    private final Keyspace keyspace;
    private final boolean keepsExpired;
    private final long startTime;
    private final int[] hashes = new int[KEYS_PER_PREFETCH];
    private final long[] scratch = new long[KEYS_PER_PREFETCH];
    private volatile long expiredCount;

    /** A key that is ready to be stored, and its place in the file. */
    public record Key(int database, Bytes name, int hash, Contents contents, long deadline, long offset) {}

    /** The base of a log keeps its expired keys, since later commands may still need them. */
    public KeyLoader(Engine engine, boolean keepsExpired) {
        this.engine = engine;
        this.keyspace = engine.keyspace();
        this.keepsExpired = keepsExpired;
        this.startTime = engine.clock().millis();
    }

    /** Does all for a key that needs no lock. Returns null if there is nothing to store. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread prepares.
    public @Nullable Key prepare(StoredKey stored, long offset) {
        if (stored.database() >= keyspace.databaseCount()) {
            throw new UnsupportedDataException("it is in database " + stored.database()
                    + ", and the setting 'databases' is " + keyspace.databaseCount());
        }
        boolean expired = !keepsExpired && stored.deadline() != Keys.NO_DEADLINE && stored.deadline() < startTime;
        if (expired || stored.value().isEmpty()) {
            expiredCount += expired ? 1 : 0;
            ValueLedger.free(stored.value());
            return null;
        }
        Bytes name = stored.key();
        return new Key(
                stored.database(),
                name,
                Database.hash(name),
                keyspace.encode(stored.value()),
                stored.deadline(),
                offset);
    }

    /** Sizes a database for keys that are about to come. */
    public void expect(int database, long keys) {
        if (database < keyspace.databaseCount()) {
            engine.lock().run(() -> keyspace.database(database).reserve(keys));
        }
    }

    /** Stores keys, or throws {@link MalformedDataException} with the offset of one that is there already. */
    public void add(List<Key> keys) {
        engine.lock().runInBackground(() -> {
            for (int from = 0; from < keys.size(); from += KEYS_PER_PREFETCH) {
                add(keys, from, Math.min(KEYS_PER_PREFETCH, keys.size() - from));
            }
        });
    }

    private void add(List<Key> keys, int from, int count) {
        for (int i = 0; i < count; i++) {
            hashes[i] = keys.get(from + i).hash;
        }
        engine.lookahead().sink += keyspace.database(keys.get(from).database).prefetchSlots(hashes, scratch, count);
        for (int i = 0; i < count; i++) {
            store(keys.get(from + i));
        }
    }

    private void store(Key key) {
        Database database = keyspace.database(key.database);
        if (database.find(key.name, key.hash) != null) {
            throw new MalformedDataException(
                    "at offset " + key.offset + ", key " + key.name.quoted() + ": the key appears twice");
        }
        database.store(null, key.name, key.hash, key.contents, key.deadline, startTime);
    }

    /** How many keys were left out as their deadline had passed. */
    public long expiredCount() {
        return expiredCount;
    }
}
