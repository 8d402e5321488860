package dev.mortise.engine.keyspace;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the objects of one database, since a record in a page cannot hold a reference. */
final class HandleTable {
    private final ValueLedger ledger;
    private @Nullable SharedValue[] values = new SharedValue[0];
    private int limit;
    private int[] freeHandles = new int[0];
    private int freeCount;

    HandleTable(ValueLedger ledger) {
        this.ledger = ledger;
    }

    SharedValue get(int handle) {
        return requireNonNull(values[handle]);
    }

    int size() {
        return limit - freeCount;
    }

    int add(SharedValue value) {
        if (freeCount == 0 && limit == values.length) {
            int capacity = limit + limit / 2 + 8;
            freeHandles = new int[capacity];
            values = Arrays.copyOf(values, capacity);
        }
        int handle = freeCount > 0 ? freeHandles[--freeCount] : limit++;
        values[handle] = value;
        ledger.retainForKey(value);
        return handle;
    }

    void remove(int handle) {
        ledger.releaseForKey(get(handle));
        values[handle] = null;
        freeHandles[freeCount++] = handle;
    }

    void clear() {
        for (int handle = 0; handle < limit; handle++) {
            if (values[handle] != null) {
                remove(handle);
            }
        }
    }
}
