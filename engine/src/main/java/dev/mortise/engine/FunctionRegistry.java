package dev.mortise.engine;

import dev.mortise.api.Bytes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The libraries of functions that {@code FUNCTION} manages. Guarded by the engine's lock. */
public final class FunctionRegistry {
    private final Map<Bytes, Library> libraries = new LinkedHashMap<>();

    /** Adds a library, in place of any with its name. */
    public void put(Library library) {
        libraries.put(library.name(), library);
    }

    /** Returns whether there was such a library. */
    public boolean remove(Bytes name) {
        return libraries.remove(name) != null;
    }

    public List<Library> all() {
        return List.copyOf(libraries.values());
    }

    /** Removes every library, and returns how many there were. */
    public int flush() {
        int count = libraries.size();
        libraries.clear();
        return count;
    }
}
