package dev.mortise.engine;

import dev.mortise.api.DataType;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The values that were made for the running command and have a {@code free} hook, until a key keeps them. */
final class Temporaries {
    private @Nullable IdentityHashMap<Object, TypedValue<?>> values;

    <T> T add(DataType<T> type, T value) {
        if (type.hasFreeHook()) {
            if (values == null) {
                values = new IdentityHashMap<>();
            }
            values.put(value, new TypedValue<>(type, value));
        }
        return value;
    }

    void keep(Object value) {
        if (values != null) {
            values.remove(value);
        }
    }

    void freeAll() {
        if (values != null) {
            values.values().forEach(ValueLedger::free);
            values = null;
        }
    }
}
