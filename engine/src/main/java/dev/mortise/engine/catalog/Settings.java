package dev.mortise.engine.catalog;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.api.SettingValues;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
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

    // Each is replaced, never changed.
    private volatile Map<String, Value<?>> values = Map.of();
    private volatile IdentityHashMap<Setting<?>, Value<?>> bySetting = new IdentityHashMap<>();

    Settings() {}

    /**
     * A setting with its present value.
     *
     * @param <T> the class of the value
     */
    public static final class Value<T> implements Supplier<T> {
        private final Setting<T> setting;
        private volatile T current;
        private Runnable listener = () -> {};
        private @Nullable T configured;

        Value(Setting<T> setting) {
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

        /** What the operator has chosen, whatever a replay has put in force. */
        public T chosen() {
            return configured == null ? current : configured;
        }

        public boolean isDefault() {
            return chosen().equals(setting.defaultValue());
        }

        public String print() {
            return setting.printer().apply(chosen());
        }

        public String printInForce() {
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

        /** Gives it the value that it had when the commands that follow were logged, until {@link #endReplay}. */
        public void overrideForReplay(String text) {
            configured = chosen();
            current = setting.parser().apply(text);
        }

        public void endReplay() {
            current = chosen();
            configured = null;
        }

        /** Sets what runs after each later change, under the engine's lock. */
        public void onChange(Runnable newListener) {
            listener = newListener;
        }

        private void set(T value) {
            if (configured == null) {
                current = value;
            } else {
                configured = value;
            }
            listener.run();
        }
    }

    /** Declares a setting of Mortise itself, and passes on its value now and after each change. */
    public static <T> void follow(Registry builtIns, Setting<T> setting, Consumer<T> follower) {
        Value<T> value = (Value<T>) builtIns.setting(setting);
        follower.accept(value.get());
        value.onChange(() -> follower.accept(value.get()));
    }

    /** Checks the names, and returns what makes these the settings. */
    Runnable prepare(List<Value<?>> all) {
        Map<String, Value<?>> named = new TreeMap<>();
        IdentityHashMap<Setting<?>, Value<?>> identified = new IdentityHashMap<>();
        for (Value<?> value : all) {
            identified.put(value.setting, value);
            addNames(value, named);
        }
        return () -> {
            values = named;
            bySetting = identified;
        };
    }

    private static void addNames(Value<?> value, Map<String, Value<?>> named) {
        for (String name : value.setting.names()) {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the setting name '" + name + "' is invalid: use lower-case letters, digits and _ . -");
            }
            if (named.putIfAbsent(name, value) != null) {
                throw new IllegalArgumentException("setting '" + name + "' is already registered");
            }
        }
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
