package dev.mortise.engine;

import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.List;

/**
 * Finds the records of many keys before their commands run. The cache misses then overlap, where each command would wait for
 * its own. Guarded by the engine's lock.
 */
final class Lookahead {
    /** Fewer keys than this stay in the processor's cache. */
    private static final int MIN_DATABASE_SIZE = 256;

    private final Keyspace keyspace;
    private final int[] hashes = new int[2 * BatchKeys.MAX_KEYS];
    private final long[] addresses = new long[hashes.length];

    /** Takes what was loaded, so that the compiler cannot drop the loads. */
    long sink;

    Lookahead(Keyspace keyspace) {
        this.keyspace = keyspace;
    }

    /** Batches in a row that have the same database go together. */
    void load(List<Batch> batches) {
        for (int from = 0, to = 0; from < batches.size(); from = to) {
            int number = batches.get(from).session().database();
            int count = 0;
            for (;
                    to < batches.size()
                            && count <= BatchKeys.MAX_KEYS
                            && batches.get(to).session().database() == number;
                    to++) {
                batches.get(to).keys().copyHashesTo(hashes, count);
                count += batches.get(to).keys().countToLoad();
            }
            Database database = keyspace.database(number);
            if (database.size() < MIN_DATABASE_SIZE) {
                continue;
            }
            sink += database.prefetch(hashes, addresses, count);
            for (int i = from, at = 0; i < to; at += batches.get(i++).keys().countToLoad()) {
                batches.get(i).keys().setAddresses(addresses, at, database);
            }
        }
    }
}
