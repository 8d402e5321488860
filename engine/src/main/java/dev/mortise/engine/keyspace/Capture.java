package dev.mortise.engine.keyspace;

import dev.mortise.structures.HashIndex;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's progress through one database.
 *
 * <p>The cursor moves through the hashes. Behind it, nothing is owed. Ahead of it, a key's old state is handed over
 * before its first change, and the record is marked, as new records are. The cursor skips marked records and clears the
 * mark, so each key of the cut appears once and no mark outlives the snapshot.
 */
final class Capture {
    private final Database database;
    private final int number;
    private final CapturedRecords records;
    private long cursor;

    Capture(Database database, int number, CapturedRecords records) {
        this.database = database;
        this.number = number;
        this.records = records;
    }

    boolean isAhead(int hash) {
        return !HashIndex.isPassed(hash, cursor);
    }

    void add(RedisObject object, @Nullable SharedValue shared) {
        records.add(number, object, shared);
    }

    /** Moves over about {@code count} keys, and returns whether any are left. */
    boolean advance(int count) {
        boolean nothingToDo = records.isDiscarding() && database.isRetired();
        cursor = nothingToDo ? 0 : database.scan(cursor, count, this::visit);
        if (cursor == 0) {
            database.endCapture();
        }
        return cursor != 0;
    }

    private void visit(RedisObject object) {
        if (object.isCaptured()) {
            object.setCaptured(false);
        } else {
            add(object, database.shared(object));
        }
    }
}
