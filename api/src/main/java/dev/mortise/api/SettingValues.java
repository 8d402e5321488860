package dev.mortise.api;

/** The present values of an engine's settings, for code that has no access to what {@link Registry#setting} returned. */
public interface SettingValues {
    /**
     * Returns the value of a setting.
     *
     * @throws IllegalArgumentException if it is not registered
     */
    <T> T get(Setting<T> setting);
}
