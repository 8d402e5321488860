package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.LoadedModule;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps commands from replaying through another version's handlers. Ahead of a module's first command in a file, the log gets
 * {@code MODULE EXPECT name version}, which fails for any other version.
 */
public final class ModuleMarks {
    private final Catalog catalog;
    private final Set<String> marked = new HashSet<>();

    public ModuleMarks(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns the mark that must go ahead of a command, if any. */
    public @Nullable Request ahead(@Nullable Command command) {
        if (command == null
                || command.isBuiltIn()
                || !marked.add(command.documentation().module())) {
            return null;
        }
        LoadedModule module =
                requireNonNull(catalog.module(command.documentation().module()));
        return Request.of("MODULE", "EXPECT", module.name(), module.version());
    }

    public boolean isEmpty() {
        return marked.isEmpty();
    }

    /** What comes next may be the start of a file. */
    void reset() {
        marked.clear();
    }
}
