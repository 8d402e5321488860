package dev.mortise.engine.catalog;

import dev.mortise.api.Setting;
import dev.mortise.api.SettingValues;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The declared settings and their values. A value may be read from any thread. */
public final class Settings implements SettingValues {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_.-]*");

    private final Map<String, Value<?>> values = new TreeMap<>();
    private final IdentityHashMap<Setting<?>, Value<?>> bySetting = new IdentityHashMap<>();
    private final Consumer<Value<?>> configurer;

    Settings(Consumer<Value<?>> configurer) {
        this.configurer = configurer;
    }

    /**
     * A setting with its present value.
     *
     * @param <T> the class of the value
     */
    public static final class Value<T> implements Supplier<T> {
        private final Setting<T> setting;
        private volatile T current;

        private Value(Setting<T> setting) {
            this.setting = setting;
            this.current = setting.defaultValue();
        }

        public Setting<T> setting() {
            return setting;
        }

        @Override
        public T get() {
            return current;
        }

        public String print() {
            return setting.printer().apply(current);
        }

        /**
         * Parses a new value, and returns what applies it, so that several settings can change together or not at all.
         *
         * @throws IllegalArgumentException with what is wrong
         */
        public Runnable prepare(String text) {
            T parsed = setting.parser().apply(text);
            return () -> current = parsed;
        }
    }

    <T> Supplier<T> add(Setting<T> setting) {
        if (!NAME.matcher(setting.name()).matches()) {
            throw new IllegalArgumentException(
                    "the setting name '" + setting.name() + "' is invalid: use lower-case letters, digits and _ . -");
        }
        Value<T> value = new Value<>(setting);
        if (values.putIfAbsent(setting.name(), value) != null) {
            throw new IllegalArgumentException("setting '" + setting.name() + "' is already registered");
        }
        bySetting.put(setting, value);
        configurer.accept(value);
        return value;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T get(Setting<T> setting) {
        Value<?> value = bySetting.get(setting);
        if (value == null) {
            throw new IllegalArgumentException("setting '" + setting.name() + "' is not registered");
        }
        return (T) value.get();
    }

    /** Finds a setting by its name in any letter case. */
    public @Nullable Value<?> named(String name) {
        return values.get(name.toLowerCase(Locale.ROOT));
    }

    public Collection<Value<?>> all() {
        return values.values();
    }
}
