package dev.mortise.engine;

import dev.mortise.api.FunctionLibrary;
import java.util.List;
import java.util.stream.Stream;

/** The libraries of functions. Guarded by the engine's lock. */
public final class FunctionRegistry {
    private List<FunctionLibrary> libraries = List.of();

    /** Adds a library, in place of any with its name. */
    void put(FunctionLibrary library) {
        set(Stream.concat(libraries.stream().filter(old -> !old.name().equals(library.name())), Stream.of(library))
                .toList());
    }

    void set(List<FunctionLibrary> all) {
        libraries = List.copyOf(all);
    }

    public List<FunctionLibrary> all() {
        return libraries;
    }
}
