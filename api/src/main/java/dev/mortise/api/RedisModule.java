package dev.mortise.api;

import java.util.Locale;

/**
 * A plug-in: types, commands and settings that are registered together.
 *
 * <p>A module in a source file or a jar needs a public constructor without parameters.
 */
@FunctionalInterface
public interface RedisModule {
    /** Declares what the module offers. Called once for each engine, before any data is loaded. */
    void register(Registry registry);

    /** The name in {@code MODULE LIST}: by default the class's, in lower case and without "Module". */
    default String name() {
        return getClass().getSimpleName().replaceFirst("(?<=.)Module$", "").toLowerCase(Locale.ROOT);
    }

    /** The version in {@code MODULE LIST}. */
    default int version() {
        return 1;
    }
}
