package dev.mortise.engine.catalog;

import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.InfoFields;
import dev.mortise.api.KeyListener;
import dev.mortise.api.RedisModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A module with all that it has declared. Declaring changes no engine: {@link Catalog#install} does. */
public final class LoadedModule {
    /** A handler that runs by the clock. */
    public static final class Timer {
        private final long periodMillis;
        private final Handler handler;
        private @Nullable Long lastRun;

        Timer(long periodMillis, Handler handler) {
            this.periodMillis = periodMillis;
            this.handler = handler;
        }

        public Handler handler() {
            return handler;
        }

        /** The first period starts at the first call. Missed periods are not made up for. */
        public boolean takeTurn(long now) {
            long periods = lastRun == null ? 0 : (now - lastRun) / periodMillis;
            lastRun = lastRun == null || lastRun > now ? now : lastRun + periods * periodMillis;
            return periods > 0;
        }
    }

    /** With no events it takes all. */
    public record Subscription(Set<String> events, KeyListener listener) {}

    record InfoSource(String section, Consumer<InfoFields> source) {}

    final List<DataType<?>> types = new ArrayList<>();
    final List<DataType<?>> stateTypes = new ArrayList<>();
    final List<Command> commands = new ArrayList<>();
    final List<Settings.Value<?>> settings = new ArrayList<>();
    final List<InfoSource> info = new ArrayList<>();
    final List<Timer> timers = new ArrayList<>();
    final List<Subscription> subscriptions = new ArrayList<>();
    final List<CommandDeclaration> declarations = new ArrayList<>();
    boolean tookArguments;
    boolean complete;

    private final String name;
    private final int version;
    private final String path;
    private final List<String> arguments;
    private final RedisModule source;

    LoadedModule(String name, int version, String path, List<String> arguments, RedisModule source) {
        this.name = name;
        this.version = version;
        this.path = path;
        this.arguments = List.copyOf(arguments);
        this.source = source;
    }

    public String name() {
        return name;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isMadeFrom(RedisModule module) {
        return source == module;
    }

    public int version() {
        return version;
    }

    /** Empty for a module that was passed as an object. */
    public String path() {
        return path;
    }

    public List<String> arguments() {
        return arguments;
    }

    public List<DataType<?>> types() {
        return types;
    }

    public List<Command> commands() {
        return commands;
    }

    public List<Settings.Value<?>> settings() {
        return settings;
    }

    public List<Timer> timers() {
        return timers;
    }

    public List<Subscription> subscriptions() {
        return subscriptions;
    }

    /** Tells the module that it has gone. Its failure is no reason to fail anything else. */
    public void release() {
        try {
            source.onUnload();
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(LoadedModule.class).error("The module '{}' failed in onUnload", name, e);
        }
    }
}
