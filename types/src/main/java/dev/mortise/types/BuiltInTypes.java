package dev.mortise.types;

import dev.mortise.api.Registry;
import dev.mortise.types.string.StringModule;

/** Registers every built-in type with its commands. */
public final class BuiltInTypes {
    private BuiltInTypes() {}

    public static void register(Registry registry) {
        new StringModule().register(registry);
    }
}
