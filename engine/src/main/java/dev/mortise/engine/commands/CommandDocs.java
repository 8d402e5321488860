package dev.mortise.engine.commands;

import dev.mortise.api.Reply;
import dev.mortise.engine.catalog.Argument;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.stream.Stream;

/** Writes commands as {@code COMMAND DOCS} shows them. {@code redis-cli} builds its hints from this. */
final class CommandDocs {
    private final Reply reply;
    private int keysSoFar;

    private CommandDocs(Reply reply) {
        this.reply = reply;
    }

    static void write(Reply reply, List<Command> commands) {
        reply.map(commands.size());
        for (Command command : commands) {
            reply.text(command.name());
            new CommandDocs(reply).writeCommand(command);
        }
    }

    private void writeCommand(Command command) {
        Command.Documentation docs = command.documentation();
        boolean fromModule = !docs.module().equals(Catalog.BUILT_IN);
        boolean hasSubcommands = !command.subcommands().isEmpty();
        boolean hasArguments = !hasSubcommands && !docs.arguments().isEmpty();
        reply.map(2 + count(fromModule, hasArguments, hasSubcommands));
        Replies.field(reply, "summary", docs.summary());
        Replies.field(reply, "group", docs.group());
        if (fromModule) {
            Replies.field(reply, "module", docs.module());
        }
        if (hasArguments) {
            writeArguments(docs.arguments());
        }
        if (hasSubcommands) {
            reply.text("subcommands");
            write(reply, command.subcommands());
        }
    }

    private void writeArguments(List<Argument> arguments) {
        reply.text("arguments");
        reply.array(arguments.size());
        arguments.forEach(this::writeArgument);
    }

    private void writeArgument(Argument argument) {
        String token = argument.token();
        boolean isKey = argument.kind() == Argument.Kind.KEY;
        List<String> flags = Stream.of(argument.optional() ? "optional" : "", argument.multiple() ? "multiple" : "")
                .filter(flag -> !flag.isEmpty())
                .toList();
        reply.map(3 + count(isKey, token != null, !flags.isEmpty()));
        Replies.field(reply, "name", argument.name());
        Replies.field(reply, "type", argument.kind().label());
        if (argument.children().isEmpty()) {
            Replies.field(reply, "display_text", argument.name());
        }
        if (isKey) {
            Replies.field(reply, "key_spec_index", keysSoFar++);
        }
        if (token != null) {
            Replies.field(reply, "token", token);
        }
        if (!flags.isEmpty()) {
            reply.text("flags");
            Replies.statusSet(reply, flags);
        }
        if (!argument.children().isEmpty()) {
            writeArguments(argument.children());
        }
    }

    private static int count(boolean first, boolean second, boolean third) {
        return (first ? 1 : 0) + (second ? 1 : 0) + (third ? 1 : 0);
    }
}
