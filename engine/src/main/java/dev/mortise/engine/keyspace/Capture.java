package dev.mortise.engine.keyspace;

import org.jspecify.annotations.Nullable;

/**
 * A snapshot's progress through one database.
 *
 * <p>The cursor moves through the records' addresses, and so reads memory in order. Behind it, nothing is owed. Ahead of it, a
 * key's old state is handed over before its first change, and every record that is written there is marked. The cursor skips marked
 * records and clears the mark, so each key of the cut appears once and no mark outlives the snapshot.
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

    boolean isAhead(long address) {
        return address >= cursor;
    }

    void add(RedisObject object, @Nullable SharedValue shared) {
        records.add(number, object, shared);
    }

    /** Moves over about {@code count} keys, and returns whether any are left. */
    boolean advance(int count) {
        boolean nothingToDo = records.isDiscarding() && database.isRetired();
        cursor = nothingToDo ? 0 : database.walk(cursor, count, this::visit);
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
