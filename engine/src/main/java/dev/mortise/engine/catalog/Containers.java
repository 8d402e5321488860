package dev.mortise.engine.catalog;

import dev.mortise.api.CommandException;
import dev.mortise.api.Handler;
import dev.mortise.api.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts commands into a table, and makes those that only hold subcommands, such as {@code CONFIG}, and their {@code HELP}. */
final class Containers {
    private Containers() {}

    static void add(CommandTable table, Command command) {
        int bar = command.name().indexOf('|');
        if (bar < 0) {
            put(table, command.name(), command);
            return;
        }
        String containerName = command.name().substring(0, bar);
        Command container = table.named(containerName);
        if (container == null) {
            container = create(containerName, command);
        }
        CommandTable subcommands = container.subcommandTable();
        if (subcommands == null) {
            // The first argument of a command could not be told from a subcommand.
            if (!isGenerated(container) && container.arity() != 1) {
                throw alreadyRegistered(container);
            }
            subcommands = newSubcommandTable(container);
            table.put(containerName, new Command(container, subcommands));
        }
        put(subcommands, command.name().substring(bar + 1), command);
    }

    private static void put(CommandTable table, String word, Command command) {
        Command existing = table.named(word);
        if (existing != null && !isGenerated(existing)) {
            throw alreadyRegistered(existing);
        }
        CommandTable subcommands = existing == null ? null : existing.subcommandTable();
        if (existing != null
                && subcommands != null
                && (command.arity() != 1
                        || !command.documentation()
                                .module()
                                .equals(existing.documentation().module()))) {
            throw alreadyRegistered(existing);
        }
        table.put(word, subcommands == null ? command : new Command(command, subcommands));
    }

    private static IllegalArgumentException alreadyRegistered(Command existing) {
        return new IllegalArgumentException("the name '" + existing.name() + "' is already registered by "
                + (existing.isBuiltIn()
                        ? "Mortise itself"
                        : "the module '" + existing.documentation().module() + "'"));
    }

    /** Whether the command was made here, so that a declared one may take its place. */
    private static boolean isGenerated(Command command) {
        return command.handler() instanceof Generated;
    }

    private interface Generated extends Handler {}

    private static Command create(String name, Command firstSubcommand) {
        Command.Documentation first = firstSubcommand.documentation();
        List<Argument> arguments = List.of(Argument.of("subcommand", Argument.Kind.STRING));
        Generated handler = call -> {
            throw CommandException.wrongArity(name);
        };
        String summary = "Holds subcommands; see " + name.toUpperCase(Locale.ROOT) + " HELP.";
        return new Command(
                name,
                new Command.Documentation(first.module(), first.group(), summary, arguments),
                Set.of(),
                List.of(),
                null,
                "",
                handler);
    }

    private static CommandTable newSubcommandTable(Command container) {
        CommandTable table = new CommandTable();
        Command.Documentation parent = container.documentation();
        Generated handler = call -> help(container.name(), table, call.reply());
        table.put(
                "help",
                new Command(
                        container.name() + "|help",
                        new Command.Documentation(parent.module(), parent.group(), "Shows this help.", List.of()),
                        Set.of(),
                        List.of(),
                        null,
                        "",
                        handler));
        return table;
    }

    private static void help(String container, CommandTable table, Reply reply) {
        reply.beginArray();
        reply.status(container.toUpperCase(Locale.ROOT) + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
        for (Command subcommand : table.all()) {
            String word = subcommand.name().substring(container.length() + 1).toUpperCase(Locale.ROOT);
            reply.status(subcommand.documentation().arguments().stream()
                    .map(argument -> " " + argument.usage())
                    .collect(Collectors.joining("", word, "")));
            reply.status("    " + subcommand.documentation().summary());
        }
        reply.endArray();
    }
}
