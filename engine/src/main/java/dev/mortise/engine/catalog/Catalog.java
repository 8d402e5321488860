package dev.mortise.engine.catalog;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.spi.Opaque;
import dev.mortise.engine.keyspace.TypeTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the modules of one engine have declared. It changes under the engine's lock, and any thread may read it. */
public final class Catalog {
    /** The module of every built-in command. */
    public static final String BUILT_IN = "mortise";

    private final TypeTable types = new TypeTable();
    private final Settings settings = new Settings();
    private final LoadedModule builtIn = new LoadedModule(BUILT_IN, 0, "", List.of(), registry -> {});
    private final Consumer<Settings.Value<?>> configurer;
    private volatile CommandTable commands = new CommandTable();
    private volatile List<LoadedModule> modules = List.of();
    private final AtomicInteger edition = new AtomicInteger();
    private final Set<String> everySettingName = new HashSet<>();
    private boolean hasListeners;

    /** The configurer gives each setting its first value, as soon as it is declared. */
    public Catalog(Consumer<Settings.Value<?>> configurer) {
        this.configurer = configurer;
    }

    public TypeTable types() {
        return types;
    }

    public CommandTable commands() {
        return commands;
    }

    /** Changes whenever a command that was found earlier may be out of date. Read it before {@link #commands}. */
    public int edition() {
        return edition.get();
    }

    public Settings settings() {
        return settings;
    }

    public InfoSections info() {
        return new InfoSections(
                withBuiltIn(modules).flatMap(module -> module.info.stream()).toList());
    }

    /** The users' modules. */
    public List<LoadedModule> modules() {
        return modules;
    }

    public @Nullable LoadedModule module(String name) {
        return modules.stream()
                .filter(module -> module.name().equals(name))
                .findAny()
                .orElse(null);
    }

    /** Whether a module that has gone had a setting of this name. */
    public boolean hasDroppedSetting(String name) {
        return everySettingName.contains(name) && settings.named(name) == null;
    }

    public boolean hasListeners() {
        return hasListeners;
    }

    public @Nullable DataType<?> stateType(String name) {
        return modules.stream()
                .flatMap(module -> module.stateTypes.stream())
                .filter(type -> type.name().equals(name))
                .findAny()
                .orElse(null);
    }

    /** The registry for the parts of Mortise itself, which count from the next {@link #install}. It is the one that users' modules get. */
    public Registry builtIns() {
        return new ModuleRegistry(builtIn, "server", configurer);
    }

    /**
     * Has a user's module declare what it offers.
     *
     * @param configurer gives each of its settings its first value
     * @throws IllegalArgumentException if a declaration is invalid
     */
    public static LoadedModule declare(
            RedisModule module, String path, List<String> arguments, Consumer<Settings.Value<?>> configurer) {
        LoadedModule loaded = new LoadedModule(module.name(), module.version(), path, arguments, module);
        if (loaded.name().equals(BUILT_IN)) {
            throw new IllegalArgumentException("the name '" + BUILT_IN + "' is taken; override name()");
        }
        try {
            module.register(new ModuleRegistry(loaded, "module", configurer));
            loaded.complete = true;
            loaded.declarations.forEach(CommandDeclaration::checkCompleted);
            if (!arguments.isEmpty() && !loaded.tookArguments) {
                throw new IllegalArgumentException("it takes no arguments, and was given "
                        + Bytes.of(arguments.getFirst()).quoted());
            }
            return loaded;
        } catch (RuntimeException | Error e) {
            loaded.release();
            throw e;
        }
    }

    /**
     * Makes these the users' modules. The types of any others keep their tags until {@link #dropOtherTypes}.
     *
     * @throws IllegalArgumentException if declarations conflict. Nothing has then changed
     */
    public void install(List<LoadedModule> next) {
        Set<String> names = new HashSet<>();
        CommandTable table = new CommandTable();
        withBuiltIn(next).forEach(module -> {
            if (!names.add(module.name())) {
                throw new IllegalArgumentException("a module named '" + module.name() + "' is loaded already");
            }
            module.commands.forEach(command -> Containers.add(table, command));
        });
        Runnable publishSettings = settings.prepare(
                withBuiltIn(next).flatMap(module -> module.settings.stream()).toList());
        types.addAll(typesOf(next));
        everySettingName.addAll(settings.byName().keySet());
        publishSettings.run();
        modules = List.copyOf(next);
        hasListeners = next.stream().anyMatch(module -> !module.subscriptions.isEmpty());
        commands = table;
        edition.incrementAndGet();
    }

    /** Call it once no key has a type that the installed modules lack. */
    public void dropOtherTypes() {
        types.retainAll(typesOf(modules));
    }

    private List<DataType<?>> typesOf(List<LoadedModule> users) {
        return Stream.concat(withBuiltIn(users).flatMap(module -> module.types.stream()), Stream.of(Opaque.TYPE))
                .toList();
    }

    private Stream<LoadedModule> withBuiltIn(List<LoadedModule> users) {
        return Stream.concat(Stream.of(builtIn), users.stream());
    }
}
