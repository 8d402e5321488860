package dev.mortise.engine.catalog;

import dev.mortise.api.CommandBuilder;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.InfoFields;
import dev.mortise.api.KeyListener;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Opaque;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Collects a module's declarations. */
final class ModuleRegistry implements Registry {
    private final LoadedModule module;
    private final String group;
    private final Consumer<Settings.Value<?>> configurer;

    ModuleRegistry(LoadedModule module, String group, Consumer<Settings.Value<?>> configurer) {
        this.module = module;
        this.group = group;
        this.configurer = configurer;
    }

    private LoadedModule open() {
        if (module.complete) {
            throw new IllegalStateException("the module '" + module.name() + "' can declare only inside register");
        }
        return module;
    }

    @Override
    public Registry group(String newGroup) {
        return new ModuleRegistry(module, newGroup, configurer);
    }

    @Override
    public List<String> arguments() {
        module.tookArguments = true;
        return module.arguments();
    }

    @Override
    public void type(DataType<?> type) {
        open().types.add(type);
    }

    @Override
    public void state(DataType<?> type) {
        if (!Opaque.canHold(type)) {
            throw new IllegalArgumentException(
                    "the state of type '" + type + "' needs codec(...), not redisCodec(...)");
        }
        type(type);
        module.stateTypes.add(type);
    }

    @Override
    public CommandBuilder command(String name) {
        CommandDeclaration declaration = new CommandDeclaration(name, module.name(), group, open().commands::add);
        module.declarations.add(declaration);
        return declaration;
    }

    @Override
    public <T> Supplier<T> setting(Setting<T> setting) {
        Settings.Value<T> value = new Settings.Value<>(setting);
        open().settings.add(value);
        configurer.accept(value);
        return value;
    }

    @Override
    public void info(String section, Consumer<InfoFields> source) {
        if (!section.matches("\\w+")) {
            throw new IllegalArgumentException("the INFO section '" + section + "' must be named by one word");
        }
        open().info.add(new LoadedModule.InfoSource(section.toLowerCase(Locale.ROOT), source));
    }

    @Override
    public void every(Duration period, Handler handler) {
        if (period.compareTo(MIN_PERIOD) < 0) {
            throw new IllegalArgumentException("a timer's period must be at least " + MIN_PERIOD.toMillis() + " ms");
        }
        open().timers.add(new LoadedModule.Timer(period.toMillis(), handler));
    }

    @Override
    public void onEvents(KeyListener listener, String... events) {
        open().subscriptions.add(new LoadedModule.Subscription(Set.copyOf(List.of(events)), listener));
    }
}
