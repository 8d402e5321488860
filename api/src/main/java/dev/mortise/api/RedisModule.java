package dev.mortise.api;

import java.util.Locale;

/**
 * A plug-in: types, commands and settings that are registered together.
 *
 * <p>A module in a source file or a jar needs a public constructor without parameters.
 */
@FunctionalInterface
public interface RedisModule {
    /** Declares what the module offers. Called each time that it is loaded, before it sees any data. */
    void register(Registry registry);

    /** The name in {@code MODULE LIST}: by default the class's, in lower case and without "Module". */
    default String name() {
        return getClass().getSimpleName().replaceFirst("(?<=.)Module$", "").toLowerCase(Locale.ROOT);
    }

    /**
     * The version in {@code MODULE LIST} and in the log. Raise it when a command changes what it does: after a crash, that keeps the
     * logged commands from running through the new handlers.
     */
    default int version() {
        return 1;
    }

    /** Releases what {@link #register} has started, once the module is unloaded, replaced or refused, or the server has stopped. */
    default void onUnload() {}
}
