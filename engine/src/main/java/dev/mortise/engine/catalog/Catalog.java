package dev.mortise.engine.catalog;

import dev.mortise.api.CommandBuilder;
import dev.mortise.api.DataType;
import dev.mortise.api.InfoFields;
import dev.mortise.api.RedisModule;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.keyspace.TypeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** All that the modules of one engine have declared. It is filled before the engine serves, and read afterwards. */
public final class Catalog {
    /** The module of every built-in command. */
    public static final String BUILT_IN = "mortise";

    private final TypeTable types = new TypeTable();
    private final CommandTable commands = new CommandTable();
    private final Settings settings;
    private final InfoSections info = new InfoSections();
    private final List<LoadedModule> modules = new ArrayList<>();

    /**
     * A line of {@code MODULE LIST}.
     *
     * @param path empty for a module that was passed as an object
     */
    public record LoadedModule(String name, int version, String path) {}

    /** The configurer gives each setting its first value, as soon as it is declared. */
    public Catalog(Consumer<Settings.Value<?>> configurer) {
        settings = new Settings(configurer);
    }

    public TypeTable types() {
        return types;
    }

    public CommandTable commands() {
        return commands;
    }

    public Settings settings() {
        return settings;
    }

    public InfoSections info() {
        return info;
    }

    public List<LoadedModule> modules() {
        return modules;
    }

    /** The registry for the parts of Mortise itself. It is the one that users' modules get. */
    public Registry builtIns() {
        return new ModuleRegistry(BUILT_IN, "server", new ArrayList<>());
    }

    /**
     * Registers a user's module.
     *
     * @throws IllegalArgumentException if a declaration is invalid
     */
    public void load(RedisModule module, String path) {
        ModuleRegistry registry = new ModuleRegistry(module.name(), "module", new ArrayList<>());
        module.register(registry);
        registry.declarations.forEach(CommandDeclaration::checkCompleted);
        modules.add(new LoadedModule(module.name(), module.version(), path));
    }

    private void add(Command command) {
        int bar = command.name().indexOf('|');
        if (bar < 0) {
            add(commands, command.name(), command);
            return;
        }
        String containerName = command.name().substring(0, bar);
        Command container = commands.named(containerName);
        if (container == null) {
            container = Containers.create(containerName, command);
            commands.put(containerName, container);
        }
        CommandTable subcommands = container.subcommandTable();
        if (subcommands == null) {
            checkCanHoldSubcommands(container);
            subcommands = Containers.newSubcommandTable(container);
            container.setSubcommandTable(subcommands);
        }
        add(subcommands, command.name().substring(bar + 1), command);
    }

    private static void add(CommandTable table, String word, Command command) {
        Command existing = table.named(word);
        if (existing != null && !Containers.isGenerated(existing)) {
            throw alreadyRegistered(existing);
        }
        if (existing != null && existing.subcommandTable() != null) {
            if (command.arity() != 1
                    || !command.documentation()
                            .module()
                            .equals(existing.documentation().module())) {
                throw alreadyRegistered(existing);
            }
            command.setSubcommandTable(existing.subcommandTable());
        }
        table.put(word, command);
    }

    /** The first argument of a command could not be told from a subcommand. */
    private static void checkCanHoldSubcommands(Command container) {
        if (!Containers.isGenerated(container) && container.arity() != 1) {
            throw alreadyRegistered(container);
        }
    }

    private static IllegalArgumentException alreadyRegistered(Command existing) {
        String module = existing.documentation().module();
        return new IllegalArgumentException("the name '" + existing.name() + "' is already registered by "
                + (module.equals(BUILT_IN) ? "Mortise itself" : "the module '" + module + "'"));
    }

    private final class ModuleRegistry implements Registry {
        private final String module;
        private final String group;
        private final List<CommandDeclaration> declarations;

        ModuleRegistry(String module, String group, List<CommandDeclaration> declarations) {
            this.module = module;
            this.group = group;
            this.declarations = declarations;
        }

        @Override
        public Registry group(String newGroup) {
            return new ModuleRegistry(module, newGroup, declarations);
        }

        @Override
        public void type(DataType<?> type) {
            types.add(type);
        }

        @Override
        public CommandBuilder command(String name) {
            CommandDeclaration declaration = new CommandDeclaration(name, module, group, Catalog.this::add);
            declarations.add(declaration);
            return declaration;
        }

        @Override
        public <T> Supplier<T> setting(Setting<T> setting) {
            return settings.add(setting);
        }

        @Override
        public void info(String section, Consumer<InfoFields> source) {
            info.add(section, source);
        }
    }
}
