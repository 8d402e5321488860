package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.Glob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The libraries of functions that {@code FUNCTION} manages. Guarded by the engine's lock. */
public final class FunctionRegistry {
    private final Map<Bytes, Library> libraries = new LinkedHashMap<>();

    /**
     * A unit of code, with the functions that it registered.
     *
     * @param engine what runs it, such as {@code LUA}
     */
    public record Library(Bytes name, String engine, List<LibraryFunction> functions, Bytes code) {}

    /** What {@code FUNCTION LIST} tells of a function. */
    public record LibraryFunction(String name, @Nullable String description, List<String> flags) {}

    /** Adds a library, in place of any with its name. */
    public void put(Library library) {
        libraries.put(library.name(), library);
    }

    public List<Library> matching(Bytes pattern) {
        return libraries.values().stream()
                .filter(library -> Glob.matches(pattern, library.name()))
                .toList();
    }

    /** Removes every library, and returns how many there were. */
    public int flush() {
        int count = libraries.size();
        libraries.clear();
        return count;
    }
}
