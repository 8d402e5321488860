package dev.mortise.engine;

import dev.mortise.engine.keyspace.EngineLock;
import dev.mortise.engine.keyspace.Keyspace;
import java.util.stream.IntStream;

/** Empties sparse pages in the background, so that a few remaining keys do not hold on to the memory of many deleted ones. */
final class Compaction {
    /** Each takes up to half a millisecond. At ten runs a second, that is a quarter of the time. */
    private static final int MAX_STEPS = 50;

    private static final int RECORDS_PER_STEP = 1024;

    private Compaction() {}

    /** Returns whether there may be more to do. */
    static boolean run(Keyspace keyspace, EngineLock lock) {
        boolean more = true;
        for (int step = 0; step < MAX_STEPS && more; step++) {
            more = lock.callInBackground(() -> IntStream.range(0, keyspace.databaseCount())
                    .anyMatch(number -> keyspace.database(number).compact(RECORDS_PER_STEP)));
        }
        return more;
    }
}
