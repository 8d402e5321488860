package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import org.jspecify.annotations.Nullable;

/** Finds the records of the running request's keys, with the help of what its batch knows of them. */
final class RecordFinder {
    private final BatchKeys batchKeys;
    private byte[] requestArray = {};

    RecordFinder(BatchKeys batchKeys) {
        this.batchKeys = batchKeys;
    }

    @SuppressWarnings("ReferenceEquality")
    void readKeysFrom(byte[] array) {
        if (requestArray != array) { // Storing a reference costs more than comparing it.
            requestArray = array;
        }
    }

    int hash(Bytes key) {
        return batchKeys.hash(batchKeys.entryOf(key, requestArray), key);
    }

    /** Returns the record, expired or not. */
    @Nullable
    RedisObject find(Database database, Bytes key, int hash) {
        return database.find(key, hash, batchKeys.likelyAddress(batchKeys.entryOf(key, requestArray), database));
    }
}
