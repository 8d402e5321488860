package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Glob;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.catalog.KeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code COMMAND}: what the declarations of commands say. */
final class CommandCommands {
    private CommandCommands() {}

    static void register(Registry registry) {
        registry.command("COMMAND")
                .categories("connection")
                .flags(LOADING)
                .summary("Describes every command.")
                .run(handler(CommandCommands::info));
        registry.command("COMMAND COUNT")
                .categories("connection")
                .flags(LOADING)
                .summary("Counts the commands.")
                .run(handler(call -> call.reply().integer(table(call).all().size())));
        registry.command("COMMAND INFO")
                .categories("connection")
                .syntax("[command-name...]")
                .flags(LOADING)
                .summary("Returns the arity, flags and keys of commands.")
                .run(handler(CommandCommands::info));
        registry.command("COMMAND DOCS")
                .categories("connection")
                .syntax("[command-name...]")
                .flags(LOADING)
                .summary("Returns the summaries and arguments of commands.")
                .run(handler(CommandCommands::docs));
        registry.command("COMMAND LIST")
                .categories("connection")
                .syntax("[FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern:pattern>]")
                .flags(LOADING)
                .summary("Lists the names of commands.")
                .run(handler(CommandCommands::list));
        registry.command("COMMAND GETKEYS")
                .categories("connection")
                .syntax("command [arg...]")
                .flags(LOADING)
                .summary("Picks the keys out of a command.")
                .run(handler(call -> keys(call, false)));
        registry.command("COMMAND GETKEYSANDFLAGS")
                .categories("connection")
                .syntax("command [arg...]")
                .flags(LOADING)
                .summary("Picks the keys out of a command, with how it uses them.")
                .run(handler(call -> keys(call, true)));
    }

    private static CommandTable table(EngineCall call) {
        return call.engine().catalog().commands();
    }

    /** The commands that the arguments name, with null for an unknown one; or all, if there is no argument. */
    private static List<@Nullable Command> named(EngineCall call) {
        List<@Nullable Command> commands = new ArrayList<>();
        if (!call.args().hasNext()) {
            commands.addAll(table(call).all());
        }
        while (call.args().hasNext()) {
            commands.add(table(call).named(call.args().nextString()));
        }
        return commands;
    }

    private static void info(EngineCall call) {
        List<@Nullable Command> commands = named(call);
        call.reply().array(commands.size());
        for (Command command : commands) {
            if (command == null) {
                call.reply().nil();
            } else {
                CommandInfo.write(call.reply(), command);
            }
        }
    }

    private static void docs(EngineCall call) {
        CommandDocs.write(
                call.reply(), named(call).stream().filter(Objects::nonNull).toList());
    }

    private static void list(EngineCall call) {
        Predicate<Command> filter = call.args().nextIs("FILTERBY") ? readFilter(call.args()) : command -> true;
        call.args().expectEnd();
        call.reply().beginArray();
        table(call)
                .withSubcommands()
                .filter(filter)
                .forEach(command -> call.reply().text(command.name()));
        call.reply().endArray();
    }

    private static Predicate<Command> readFilter(Arguments args) {
        Bytes kind = args.next();
        String wanted = args.nextString();
        String lowerCase = wanted.toLowerCase(Locale.ROOT);
        if (kind.is("MODULE")) {
            return command -> command.documentation().module().equals(wanted);
        }
        if (kind.is("ACLCAT")) {
            return command -> command.categories().contains(lowerCase);
        }
        if (kind.is("PATTERN")) {
            return command -> Glob.matches(Bytes.of(lowerCase), Bytes.of(command.name()));
        }
        throw CommandException.syntax();
    }

    private static void keys(EngineCall call, boolean withFlags) {
        Request request = Request.of(IntStream.range(0, call.args().remaining())
                .mapToObj(call.args()::peek)
                .toArray());
        Command command = table(call).find(request);
        if (command == null) {
            throw new CommandException("ERR Invalid command specified");
        }
        if (command.keySpecs().isEmpty()) {
            throw new CommandException("ERR The command has no key arguments");
        }
        if (!command.acceptsWordCount(request.size())) {
            throw new CommandException("ERR Invalid number of arguments specified for command");
        }
        Reply reply = call.reply();
        reply.beginArray();
        for (KeySpec spec : command.keySpecs()) {
            int[] positions = spec.positions(request);
            boolean lacksKeys = positions == null || (positions.length == 0 && spec instanceof KeySpec.Counted);
            if (lacksKeys && !command.flags().contains(CommandFlag.SCRIPT)) {
                throw new CommandException("ERR Invalid arguments specified for command");
            }
            for (int position : Objects.requireNonNullElse(positions, new int[0])) {
                if (withFlags) {
                    reply.array(2);
                }
                reply.bulk(request.word(position));
                if (withFlags) {
                    Replies.statusSet(reply, CommandInfo.keyFlags(command));
                }
            }
        }
        reply.endArray();
    }
}
