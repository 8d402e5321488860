package dev.mortise.engine;

import dev.mortise.api.Bytes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open values of the running command, by key. Nearly every command has at most two. */
final class OpenValues {
    private @Nullable OpenValue<?> first;
    private @Nullable OpenValue<?> second;
    private @Nullable Map<Bytes, OpenValue<?>> others;

    boolean isEmpty() {
        return first == null && second == null && others == null;
    }

    @Nullable
    OpenValue<?> get(Bytes key) {
        if (first != null && first.key.equals(key)) {
            return first;
        }
        if (second != null && second.key.equals(key)) {
            return second;
        }
        return others == null ? null : others.get(key);
    }

    void add(OpenValue<?> value) {
        if (first == null) {
            first = value;
            return;
        }
        if (second == null) {
            second = value;
            return;
        }
        if (others == null) {
            others = new LinkedHashMap<>();
        }
        others.put(value.key, value);
    }

    void remove(Bytes key) {
        if (first != null && first.key.equals(key)) {
            first = null;
        } else if (second != null && second.key.equals(key)) {
            second = null;
        } else if (others != null) {
            others.remove(key);
        }
    }

    /** Removes and returns some value. */
    @Nullable
    OpenValue<?> poll() {
        OpenValue<?> value = first;
        if (value != null) {
            first = null;
        } else if (second != null) {
            value = second;
            second = null;
        } else if (others != null && !others.isEmpty()) {
            value = others.remove(others.keySet().iterator().next());
        } else {
            others = null;
        }
        return value;
    }

    /** Whether any is an object that its key holds already, so that changes to it cannot be taken back. */
    boolean anyChangedInPlace() {
        return Stream.concat(Stream.of(first, second), others == null ? Stream.empty() : others.values().stream())
                .anyMatch(value -> value != null && value.shared != null);
    }
}
