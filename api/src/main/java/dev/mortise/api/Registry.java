package dev.mortise.api;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Takes a module's declarations. A duplicate or invalid one throws {@link IllegalArgumentException} and the module is not loaded. */
public interface Registry {
    /** The shortest period of a timer, which is also how late one may run. */
    Duration MIN_PERIOD = Duration.ofMillis(100);

    /** The words after the module's file in {@code loadmodule} or {@code MODULE LOAD}. A module that never asks refuses any. */
    List<String> arguments();
    /** Adds a type, so that its values can be stored, saved and loaded. */
    void type(DataType<?> type);

    /**
     * Adds a type with one value that belongs to no key: see {@link Call#state}. It starts as the type's factory makes it, survives
     * every route that keys do, and also {@code FLUSHALL}. It is saved while clients wait, so keep it small.
     */
    void state(DataType<?> type);

    /**
     * Runs a handler after each period, in database 0. It may write, has no arguments and needs no reply. What it changes is logged as
     * after {@link Call#now}. It misses its turn while writes are refused.
     */
    void every(Duration period, Handler handler);

    /** Passes the named keyspace events to a listener, or all if none is named, whatever {@code notify-keyspace-events} says. */
    void onEvents(KeyListener listener, String... events);

    /** Starts a command that may change keys. A name of two words, like {@code "CART ADD"}, is a subcommand. */
    default CommandBuilder write(String name) {
        return command(name).flags(CommandFlag.WRITE);
    }

    /** Starts a command that reads keys and changes none. */
    default CommandBuilder read(String name) {
        return command(name).flags(CommandFlag.READONLY);
    }

    /** Starts a command that is not about keys. */
    CommandBuilder command(String name);

    /**
     * Adds a setting to the config file, the command line and {@code CONFIG}.
     *
     * @return its current value, which is the configured one from the start
     */
    <T> Supplier<T> setting(Setting<T> setting);

    /**
     * The same registry, for commands that {@code COMMAND DOCS} puts in this family, such as {@code "string"}. The default
     * is {@code "module"}.
     */
    Registry group(String group);

    /** Adds lines to a section of {@code INFO}. The source runs under the engine's lock. */
    void info(String section, Consumer<InfoFields> source);
}
