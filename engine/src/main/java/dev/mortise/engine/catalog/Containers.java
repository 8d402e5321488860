package dev.mortise.engine.catalog;

import dev.mortise.api.CommandException;
import dev.mortise.api.Handler;
import dev.mortise.api.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the commands that only hold subcommands, such as {@code CONFIG}, and their {@code HELP}. */
final class Containers {
    private Containers() {}

    /** Whether the command was made here, so that a declared one may take its place. */
    static boolean isGenerated(Command command) {
        return command.handler() instanceof Generated;
    }

    private interface Generated extends Handler {}

    static Command create(String name, Command firstSubcommand) {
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

    static CommandTable newSubcommandTable(Command container) {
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
