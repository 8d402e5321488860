package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.LoadedModule;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The versions and settings of a primary's modules, as its {@link ModuleMarks} have told a replica. They are kept, since the
 * replica may change its own modules between a mark and a command. Guarded by the engine's lock.
 */
final class PrimaryMarks {
    private final Engine engine;

    /** By a module's name, the words of the primary's latest {@code MODULE EXPECT}, from that name on. */
    private final Map<String, List<Bytes>> marks = new HashMap<>();

    /** The modules that have the settings of their marks. */
    private final Set<LoadedModule> marked = Collections.newSetFromMap(new WeakHashMap<>());

    PrimaryMarks(Engine engine) {
        this.engine = engine;
    }

    /** Whether a request is a mark with a name and a version. */
    static boolean isMark(Command command, Request request) {
        return ModuleMarks.isMark(command) && request.size() > 3;
    }

    List<List<Bytes>> all() {
        return List.copyOf(marks.values());
    }

    void note(Request mark) {
        note(wordsOf(mark));
    }

    void note(List<Bytes> mark) {
        marks.put(mark.getFirst().toString(), mark);
        marked.clear();
    }

    /** Takes a mark that has yet to run, and says how the module here differs from it, if it does. */
    @Nullable
    String announce(Request request) {
        List<Bytes> mark = wordsOf(request);
        if (findMismatch(mark.getFirst().toString()) != null) {
            note(mark); // The rest of a transaction must not be checked against an older version.
        }
        return compareVersion(mark);
    }

    /** Says how a module here differs from its latest mark, if it does. */
    @Nullable
    String findMismatch(String moduleName) {
        List<Bytes> mark = marks.get(moduleName);
        return mark == null ? null : compareVersion(mark);
    }

    /** Gives a module the settings of its latest mark. */
    void applySettings(String moduleName) {
        List<Bytes> mark = marks.get(moduleName);
        LoadedModule module = requireNonNull(engine.catalog().module(moduleName));
        if (mark != null && marked.add(module)) {
            ModuleMarks.applySettings(mark.subList(2, mark.size()), module);
            engine.journal().settingsChanged(); // The log here must have them too.
        }
    }

    /** Forgets the marks, and gives modules their own settings again. */
    void clear() {
        marks.clear();
        ModuleMarks.restoreSettings(engine.catalog());
        engine.journal().settingsChanged();
    }

    private static List<Bytes> wordsOf(Request mark) {
        return IntStream.range(2, mark.size())
                .mapToObj(i -> mark.word(i).copy())
                .toList();
    }

    private @Nullable String compareVersion(List<Bytes> mark) {
        LoadedModule module = engine.catalog().module(mark.getFirst().toString());
        long version = Numbers.parseOr(mark.get(1), -1);
        return module != null && module.version() == version
                ? null
                : "the primary has version " + version + " of the module "
                        + mark.getFirst().quoted() + ", and "
                        + (module == null ? "no such module" : "version " + module.version()) + " is loaded here";
    }
}
