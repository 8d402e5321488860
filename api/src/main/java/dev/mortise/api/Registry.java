package dev.mortise.api;

import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Takes a module's declarations. A duplicate or invalid one throws {@link IllegalArgumentException} and stops the
 * start.
 */
public interface Registry {
    /** Adds a type, so that its values can be stored, saved and loaded. */
    void type(DataType<?> type);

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
