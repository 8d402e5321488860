package dev.mortise.engine;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Who is interested in which keys, in the order of their arrival.
 *
 * @param <L> the class of the listeners
 */
final class KeyListeners<L> {
    private final Map<DatabaseKey, Set<L>> byKey = new HashMap<>();

    boolean isEmpty() {
        return byKey.isEmpty();
    }

    void add(DatabaseKey key, L listener) {
        byKey.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(listener);
    }

    void remove(DatabaseKey key, L listener) {
        byKey.computeIfPresent(key, (same, all) -> all.remove(listener) && all.isEmpty() ? null : all);
    }

    Set<L> of(DatabaseKey key) {
        return byKey.getOrDefault(key, Set.of());
    }

    Set<DatabaseKey> keys() {
        return byKey.keySet();
    }
}
