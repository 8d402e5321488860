package dev.mortise.engine;

import dev.mortise.engine.keyspace.SharedValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects that a write command has been given, in case it puts one under another key. */
final class LentValues {
    private final List<SharedValue> holders = new ArrayList<>();

    void add(SharedValue holder) {
        holders.add(holder);
    }

    void clear() {
        if (!holders.isEmpty()) {
            holders.clear();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    @Nullable
    SharedValue holderOf(Object value) {
        for (int i = holders.size() - 1; i >= 0; i--) {
            if (holders.get(i).typed().value() == value) {
                return holders.get(i);
            }
        }
        return null;
    }
}
