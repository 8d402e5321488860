package dev.mortise.engine;

import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.StagedRecords;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/** Fills an engine with the keys of a snapshot. One thread may collect a group of keys while another stores earlier ones. */
public final class KeyLoader {
    private final Engine engine;
    private final Keyspace keyspace;
    private final LoadTarget target;
    private final boolean keepsExpired;
    private final long startTime;
    private final Queue<StagedRecords> spare = new ConcurrentLinkedQueue<>();
    private StagedRecords group = new StagedRecords();
    private int groupDatabase;
    private long expiredCount;

    /** The base of a log keeps its expired keys, since later commands may still need them. So do listeners, who want to hear them go. */
    public KeyLoader(Engine engine, LoadTarget target, boolean keepsExpired) {
        this.target = target;
        this.engine = engine;
        this.keyspace = engine.keyspace();
        this.keepsExpired = keepsExpired || engine.catalog().hasListeners();
        this.startTime = engine.clock().millis();
    }

    /** Whether a key can be added before {@link #takeGroup}. */
    public boolean groupTakes(StoredKey stored) {
        return !group.isFull() && stored.database() == groupDatabase;
    }

    /** Does all for a key that needs no lock. */
    public void add(StoredKey stored, long offset) {
        if (stored.database() >= keyspace.databaseCount()) {
            throw new UnsupportedDataException("it is in database " + stored.database()
                    + ", and the setting 'databases' is " + keyspace.databaseCount());
        }
        boolean expired = !keepsExpired && stored.deadline() != Keys.NO_DEADLINE && stored.deadline() < startTime;
        if (expired || stored.value().isEmpty()) {
            if (!expired) {
                LoggerFactory.getLogger(KeyLoader.class)
                        .warn(
                                "The key {} is left out, as its value is empty",
                                stored.key().quoted());
            }
            expiredCount += expired ? 1 : 0;
            ValueLedger.free(stored.value());
            return;
        }
        groupDatabase = stored.database();
        group.add(
                stored.key(),
                keyspace.encode(stored.value()),
                stored.deadline(),
                keyspace.usage().stamp(null, startTime),
                offset);
    }

    /** Sizes a database for keys that are about to come. */
    public void expect(int database, long keys) {
        if (database < keyspace.databaseCount()) {
            engine.lock().run(() -> target.database(database).reserve(keys));
        }
    }

    /** Returns what stores the keys added so far, or throws {@link MalformedDataException} for one that is there already. */
    public Runnable takeGroup() {
        StagedRecords taken = group;
        int database = groupDatabase;
        group = Objects.requireNonNullElseGet(spare.poll(), StagedRecords::new);
        return () -> {
            engine.lock()
                    .runInBackground(() -> taken.moveTo(target.database(database), startTime, (key, offset) -> {
                        throw new MalformedDataException(
                                "at offset " + offset + ", key " + key.quoted() + ": the key appears twice");
                    }));
            spare.add(taken);
        };
    }

    /** How many keys were left out as their deadline had passed. */
    public long expiredCount() {
        return expiredCount;
    }
}
