package dev.mortise.engine.catalog;

import dev.mortise.api.Setting;
import dev.mortise.api.SettingValues;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The declared settings and their values. A value may be read from any thread. */
public final class Settings implements SettingValues {
    private static final Logger LOG = LoggerFactory.getLogger(Settings.class);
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
        private Runnable listener = () -> {};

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
            return () -> set(parsed);
        }

        /** Sets what runs after each later change, under the engine's lock. */
        public void onChange(Runnable newListener) {
            listener = newListener;
        }

        private void set(T value) {
            current = value;
            listener.run();
            if (setting.whyWithoutEffect() != null) {
                LOG.warn("The setting '{}' has no effect: {}", setting.name(), setting.whyWithoutEffect());
            }
        }
    }

    <T> Supplier<T> add(Setting<T> setting) {
        Value<T> value = new Value<>(setting);
        for (String name : setting.names()) {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the setting name '" + name + "' is invalid: use lower-case letters, digits and _ . -");
            }
            if (values.putIfAbsent(name, value) != null) {
                throw new IllegalArgumentException("setting '" + name + "' is already registered");
            }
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

    /** Finds a setting by its name or an alias, in any letter case. */
    public @Nullable Value<?> named(String name) {
        return values.get(name.toLowerCase(Locale.ROOT));
    }

    /** Every setting, under its name and again under each alias. */
    public Map<String, Value<?>> byName() {
        return Collections.unmodifiableMap(values);
    }
}
