package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.engine.catalog.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps commands from replaying through another version's handlers. Ahead of a module's first command in a file, the log gets
 * {@code MODULE EXPECT name version}, which fails for any other version. The module's settings follow in it, and hold for the replay.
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
        List<Object> words = new ArrayList<>(List.of("MODULE", "EXPECT", module.name(), module.version()));
        module.settings()
                .forEach(value -> Collections.addAll(words, value.setting().name(), value.printInForce()));
        return Request.of(words.toArray());
    }

    static boolean isMark(Command command) {
        return command.nameWords() == 2 && command.name().equals("module|expect");
    }

    /** Puts the settings of a mark in force, until {@link #restoreSettings}. */
    public static void applySettings(List<Bytes> namesAndValues, LoadedModule module) {
        for (int at = 0; at + 1 < namesAndValues.size(); at += 2) {
            Bytes name = namesAndValues.get(at);
            String text = namesAndValues.get(at + 1).toString();
            module.settings().stream()
                    .filter(value -> name.is(value.setting().name()))
                    .forEach(value -> value.overrideForReplay(text));
        }
    }

    /** Gives modules their own settings again, at the end of a replay. */
    static void restoreSettings(Catalog catalog) {
        catalog.modules().forEach(module -> module.settings().forEach(Settings.Value::endReplay));
    }

    public boolean isEmpty() {
        return marked.isEmpty();
    }

    /** What comes next may be the start of a file. */
    void reset() {
        marked.clear();
    }
}
