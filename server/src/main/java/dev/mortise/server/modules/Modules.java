package dev.mortise.server.modules;

import static java.util.Objects.requireNonNull;

import dev.mortise.StartupException;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RedisModule;
import dev.mortise.engine.Engine;
import dev.mortise.engine.ModuleSwap;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.engine.catalog.Settings;
import dev.mortise.persistence.Persistence;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads, replaces and unloads the users' modules of one server. A change that fails changes nothing, and names the module. */
public final class Modules implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Modules.class);

    private final Engine engine;
    private final Persistence persistence;

    /** Keeps changes apart from each other, and from the stop. */
    private final Object lifecycle;

    /** Several modules may have come from one file. */
    private final Map<LoadedModule, Closeable> classes = new HashMap<>();

    private boolean closed;

    public Modules(Engine engine, Persistence persistence, Object lifecycle) {
        this.engine = engine;
        this.persistence = persistence;
        this.lifecycle = lifecycle;
    }

    /** Installs the built-in parts and the first modules, or throws {@link StartupException}. */
    public void start(List<ModuleSource> sources, Consumer<Settings.Value<?>> configurer) {
        List<LoadedModule> all = new ArrayList<>();
        if (sources.isEmpty()) {
            engine.catalog().install(all);
        }
        for (ModuleSource source : sources) {
            try {
                all.addAll(declare(source, configurer));
                engine.catalog().install(all);
                logLoaded(source);
            } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
                throw failure(source, e);
            }
        }
    }

    /**
     * Adds modules, or puts them in the place of those with their names. A setting that the two have in common keeps its value.
     *
     * @param settings values for the modules' settings, by name
     * @throws CommandException with the cause
     */
    public void load(ModuleSource source, Map<String, String> settings, boolean replace) {
        change(() -> {
            Map<String, String> unused = new HashMap<>(settings);
            try {
                List<LoadedModule> added = declare(source, setting -> configure(setting, unused));
                if (!unused.isEmpty()) {
                    throw new IllegalArgumentException("it has no setting "
                            + Bytes.of(unused.keySet().iterator().next()).quoted());
                }
                List<LoadedModule> removed = predecessors(added, replace);
                persistence.withoutCommandsOf(removed, () -> ModuleSwap.run(engine, removed, added));
                logLoaded(source);
            } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
                throw new CommandException("ERR " + failure(source, e).getMessage());
            }
        });
    }

    /** Its values stay, opaque. Throws {@link CommandException} with the cause of a failure. */
    public void unload(String name) {
        change(() -> {
            LoadedModule module = engine.catalog().module(name);
            if (module == null) {
                throw new CommandException("ERR Error unloading module: no such module with that name");
            }
            persistence.withoutCommandsOf(List.of(module), () -> ModuleSwap.run(engine, List.of(module), List.of()));
            LOG.info("Unloaded the module '{}'", name);
        });
    }

    private void change(Runnable change) {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot change the modules of its own engine");
        }
        synchronized (lifecycle) {
            if (closed) {
                throw new IllegalStateException("Mortise is closed");
            }
            try {
                change.run();
            } finally {
                releaseAllBut(engine.catalog().modules());
            }
        }
    }

    private List<LoadedModule> declare(ModuleSource source, Consumer<Settings.Value<?>> configurer)
            throws IOException, ReflectiveOperationException {
        ModuleSource.Opened opened = source.open();
        List<LoadedModule> declared = new ArrayList<>();
        try {
            for (RedisModule module : opened.modules()) {
                if (classes.keySet().stream().anyMatch(loaded -> loaded.isMadeFrom(module))) {
                    throw new IllegalArgumentException("this very object is loaded already; pass a new one");
                }
                declared.add(Catalog.declare(module, source.path(), source.arguments(), configurer));
                classes.put(declared.getLast(), opened.classes());
            }
            return declared;
        } finally {
            if (declared.isEmpty()) {
                opened.classes().close();
            }
        }
    }

    private void configure(Settings.Value<?> setting, Map<String, String> given) {
        String name = setting.setting().name();
        Settings.Value<?> old = engine.catalog().settings().named(name);
        String text = old == null || old.isDefault() ? null : old.print();
        for (String alias : setting.setting().names()) {
            text = given.containsKey(alias) ? given.remove(alias) : text;
        }
        try {
            if (text != null) {
                setting.prepare(text).run();
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the value of its setting '" + name + "' is invalid: " + e.getMessage(), e);
        }
    }

    private List<LoadedModule> predecessors(List<LoadedModule> added, boolean replace) {
        List<LoadedModule> found = added.stream()
                .map(module -> engine.catalog().module(module.name()))
                .filter(Objects::nonNull)
                .toList();
        if (replace && found.isEmpty()) {
            throw new IllegalArgumentException(
                    "no module named '" + added.getFirst().name() + "' is loaded, so there is none to replace");
        }
        if (!replace && !found.isEmpty()) {
            throw new IllegalArgumentException("a module named '"
                    + found.getFirst().name() + "' is loaded already. MODULE REPLACE puts a new version in its place");
        }
        return found;
    }

    private void logLoaded(ModuleSource source) {
        engine.catalog().modules().stream()
                .filter(module -> !module.path().isEmpty() && module.path().equals(source.path()))
                .forEach(module -> LOG.info("Loaded the module '{}' from {}", module.name(), module.path()));
    }

    private static StartupException failure(ModuleSource source, Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null
                && (cause instanceof InvocationTargetException
                        || cause instanceof ExceptionInInitializerError
                        || cause instanceof ServiceConfigurationError)) {
            cause = cause.getCause();
        }
        if (cause instanceof StartupException explained) {
            return explained;
        }
        String problem;
        if (cause instanceof NoSuchMethodException) {
            problem = "it needs a public constructor without parameters";
        } else if (cause.getClass() == IllegalArgumentException.class
                || cause instanceof CommandException
                || cause instanceof MalformedDataException) {
            problem = String.valueOf(cause.getMessage()).replaceFirst("^ERR ", "");
        } else {
            problem = cause
                    + Arrays.stream(cause.getStackTrace())
                            .limit(3)
                            .map(frame -> "\n\tat " + frame)
                            .collect(Collectors.joining());
        }
        return new StartupException("cannot load the module " + source.label() + ": " + problem, cause);
    }

    private void releaseAllBut(List<LoadedModule> kept) {
        for (LoadedModule module : List.copyOf(classes.keySet())) {
            if (!kept.contains(module)) {
                module.release();
                closeIfUnused(requireNonNull(classes.remove(module)));
            }
        }
    }

    private void closeIfUnused(Closeable jar) {
        try {
            if (!classes.containsValue(jar)) {
                jar.close();
            }
        } catch (IOException e) {
            LOG.warn("A module's jar could not be closed: {}", e.toString());
        }
    }

    @Override
    public void close() {
        synchronized (lifecycle) {
            closed = true;
            releaseAllBut(List.of());
        }
    }
}
