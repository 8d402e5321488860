package dev.mortise.server.config;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.server.modules.ModuleFile;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives each setting its value as it is declared, and at the end refuses the directives that nothing declared. */
public final class Configuration {
    private static final Set<String> ADDING_UP = Set.of("save", "client-output-buffer-limit");
    private static final Set<String> ADDRESSES = Set.of("bind", "replicaof");

    private final List<Directive> directives;
    private final @Nullable Path file;
    private final Set<String> taken = new HashSet<>();
    private final Set<String> withoutEffect = new TreeSet<>();

    public Configuration(List<Directive> directives) {
        this(directives, null);
    }

    Configuration(List<Directive> directives, @Nullable Path file) {
        this.directives = List.copyOf(directives);
        this.file = file;
    }

    /** The config file, if there is one. */
    public @Nullable Path file() {
        return file;
    }

    public boolean has(String name) {
        return directives.stream().anyMatch(directive -> directive.name().equals(name));
    }

    public void apply(Settings.Value<?> value) {
        Setting<?> setting = value.setting();
        if (setting.whyWithoutEffect() != null && setting.names().stream().anyMatch(this::has)) {
            withoutEffect.add(setting.name());
        }
        forEachText(setting, text -> value.prepare(text).run());
    }

    /** What a setting would be given. */
    public <T> T valueOf(Setting<T> setting) {
        List<T> values = new ArrayList<>(List.of(setting.defaultValue()));
        forEachText(setting, text -> values.add(setting.parser().apply(text)));
        return values.getLast();
    }

    static boolean takesSeveralWords(Setting<?> setting) {
        return ADDING_UP.contains(setting.name()) || ADDRESSES.contains(setting.name());
    }

    /** The last directive wins, but the lines of two settings add up until an empty one, as in Redis. */
    private void forEachText(Setting<?> setting, Consumer<String> parser) {
        boolean addsUp = ADDING_UP.contains(setting.name());
        String text = "";
        for (Directive directive : take(setting.names())) {
            boolean isList =
                    addsUp || (takesSeveralWords(setting) && !directive.words().isEmpty());
            String value = isList ? directive.value() : directive.onlyWord();
            text = addsUp && !value.isEmpty() ? text + " " + value : value;
            try {
                parser.accept(text);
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
            if (words.isEmpty() || words.getFirst().isEmpty()) {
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

    /** Refuses what nothing has declared, unless it is one of Redis's settings that do not apply. One notice names those. */
    public void checkAllTaken() {
        for (Directive directive : directives) {
            if (taken.contains(directive.name())) {
                continue;
            }
            if (!ForeignSettings.canBeIgnored(directive)) {
                throw new StartupException(
                        "the option " + Bytes.of(directive.name()).quoted() + " " + directive.origin() + " is unknown");
            }
            withoutEffect.add(directive.name());
        }
        if (!withoutEffect.isEmpty()) {
            LoggerFactory.getLogger(Configuration.class)
                    .warn(
                            "These settings do not apply to Mortise, and have no effect: {}",
                            String.join(" ", withoutEffect));
        }
    }

    List<Directive> take(List<String> names) {
        taken.addAll(names);
        return directives.stream()
                .filter(directive -> names.contains(directive.name()))
                .toList();
    }
}
