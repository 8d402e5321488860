package dev.mortise.engine;

import dev.mortise.api.Bytes;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The open values of the running command, by key. Nearly every command has at most one. */
final class OpenValues {
    private @Nullable OpenValue<?> first;
    private @Nullable Map<Bytes, OpenValue<?>> others;

    boolean isEmpty() {
        return first == null && others == null;
    }

    @Nullable
    OpenValue<?> get(Bytes key) {
        if (first != null && first.key.equals(key)) {
            return first;
        }
        return others == null ? null : others.get(key);
    }

    void add(OpenValue<?> value) {
        if (first == null) {
            first = value;
            return;
        }
        if (others == null) {
            others = new LinkedHashMap<>();
        }
        others.put(value.key, value);
    }

    /** Returns whether the key was open. */
    boolean remove(Bytes key) {
        if (first != null && first.key.equals(key)) {
            first = null;
            return true;
        }
        return others != null && others.remove(key) != null;
    }

    /** Removes and returns some value. */
    @Nullable
    OpenValue<?> poll() {
        OpenValue<?> value = first;
        if (value != null) {
            first = null;
        } else if (others != null && !others.isEmpty()) {
            value = others.remove(others.keySet().iterator().next());
        } else {
            others = null;
        }
        return value;
    }

    /** Whether any is an object that its key holds already, so that changes to it cannot be taken back. */
    boolean anyChangedInPlace() {
        return (first != null && first.shared != null)
                || (others != null && others.values().stream().anyMatch(value -> value.shared != null));
    }
}
