package dev.mortise.types;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;

/** Redis's settings for encodings that no type here has. Each has a row in {@code docs/configuration.md}. */
final class SettingsWithoutEffect {
    private SettingsWithoutEffect() {}

    static void register(Registry registry) {
        registry.setting(count("list-compress-depth", 0).withoutEffect("no value is compressed in memory"));
    }

    private static Setting<Integer> count(String name, int defaultValue) {
        return Setting.integer(name, defaultValue, 0, Integer.MAX_VALUE);
    }
}
