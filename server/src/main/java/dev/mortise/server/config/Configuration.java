package dev.mortise.server.config;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.server.modules.ModuleFile;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives each setting its value as it is declared, and at the end refuses the directives that nothing declared. */
public final class Configuration {
    private final List<Directive> directives;
    private final Set<String> taken = new HashSet<>();

    public Configuration(List<Directive> directives) {
        this.directives = List.copyOf(directives);
    }

    public boolean has(String name) {
        return directives.stream().anyMatch(directive -> directive.name().equals(name));
    }

    /** The last directive wins, but {@code save} lines add up until an empty one, as in Redis. */
    public void apply(Settings.Value<?> setting) {
        boolean addsUp = setting.setting().name().equals("save");
        String text = "";
        for (Directive directive : take(setting.setting().names())) {
            if (directive.words().isEmpty() && !addsUp) {
                throw directive.refused("it needs a value");
            }
            text = addsUp && !directive.value().isEmpty() ? text + " " + directive.value() : directive.value();
            try {
                setting.prepare(text).run();
            } catch (IllegalArgumentException e) {
                throw directive.refused(e.getMessage());
            }
        }
    }

    /** What {@code loadmodule} names. */
    public List<ModuleFile> moduleFiles() {
        List<ModuleFile> files = new ArrayList<>();
        for (Directive directive : take(List.of("loadmodule"))) {
            List<String> words = directive.words();
            if (words.isEmpty()) {
                throw directive.refused("it needs a file");
            }
            try {
                files.add(new ModuleFile(Path.of(words.getFirst()), words.subList(1, words.size())));
            } catch (InvalidPathException e) {
                throw directive.refused(e.getReason());
            }
        }
        return files;
    }

    public void checkAllTaken() {
        for (Directive directive : directives) {
            if (!taken.contains(directive.name())) {
                throw new StartupException(
                        "the option " + Bytes.of(directive.name()).quoted() + " " + directive.origin() + " is unknown");
            }
        }
    }

    private List<Directive> take(List<String> names) {
        taken.addAll(names);
        return directives.stream()
                .filter(directive -> names.contains(directive.name()))
                .toList();
    }
}
