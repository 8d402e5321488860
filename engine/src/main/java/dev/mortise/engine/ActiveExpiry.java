package dev.mortise.engine;

import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Deletes expired keys in the background, in slices short enough that clients do not notice. */
final class ActiveExpiry {
    private static final long SLICE_NANOS = 1_000_000;

    /** With a tenth of a second between runs, a fifth of the time. */
    private static final int MAX_SLICES = 33;

    /** A slice that finds fewer keys than this is the last of its run. */
    private static final int WORTHWHILE_KEYS = 200;

    private final Engine engine;
    private int number;

    ActiveExpiry(Engine engine) {
        this.engine = engine;
    }

    void run() {
        boolean worthwhile = true;
        for (int slice = 0; slice < MAX_SLICES && worthwhile; slice++) {
            worthwhile = engine.lock().callInBackground(() -> sweep(SLICE_NANOS));
            if (worthwhile) {
                LockSupport.parkNanos(SLICE_NANOS); // Back to back, the slices would be one long wait for a client.
            }
        }
    }

    /** Returns whether another sweep is worthwhile. */
    boolean sweep(long maxNanos) {
        if (!engine.mayChangeByItself()) {
            return false;
        }
        long start = System.nanoTime();
        boolean ownsUnit = engine.catalog().hasListeners() && engine.journal().beginTransaction();
        try {
            return sweepZones(maxNanos);
        } finally {
            engine.tasks().deliverEvents();
            if (ownsUnit) {
                engine.journal().endTransaction();
            }
            engine.afterBackgroundChanges();
            engine.insight().latency().add("expire-cycle", System.nanoTime() - start);
        }
    }

    private boolean sweepZones(long maxNanos) {
        long start = System.nanoTime();
        long now = engine.clock().millis();
        Keyspace keyspace = engine.keyspace();
        Journal journal = engine.journal();
        long changesBefore = journal.changeCount();
        Consumer<RedisObject> expire =
                object -> engine.expirer().settle(number, object, Database.hash(object.key()), now);
        // The databases take turns, a zone each, until all in a row have nothing due.
        int idle = 0;
        while (idle < keyspace.databaseCount()) {
            number = (number + 1) % keyspace.databaseCount();
            idle = keyspace.database(number).sweepNextZone(now, expire) ? 0 : idle + 1;
            if (idle == 0 && System.nanoTime() - start > maxNanos) {
                break;
            }
        }
        return idle == 0 && journal.changeCount() - changesBefore >= WORTHWHILE_KEYS;
    }
}
