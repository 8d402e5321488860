package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.FunctionRegistry;
import java.util.List;

/** {@code FUNCTION}: the contents of the {@link FunctionRegistry}. */
final class FunctionCommands {
    private static final Bytes ANY_NAME = Bytes.of("*");

    private FunctionCommands() {}

    static void register(Registry registry) {
        registry.write("FUNCTION FLUSH")
                .flags(SHRINKS)
                .syntax("[ASYNC|SYNC]")
                .summary("Deletes every library of functions.")
                .run(handler(FunctionCommands::flush));
        registry.command("FUNCTION LIST")
                .syntax("[LIBRARYNAME library-name-pattern] [WITHCODE]")
                .summary("Describes the libraries of functions.")
                .run(handler(FunctionCommands::list));
    }

    private static void flush(EngineCall call) {
        Arguments args = call.args();
        if (args.remaining() > 1) {
            throw new CommandException(
                    "ERR unknown subcommand or wrong number of arguments for 'flush'. Try FUNCTION HELP.");
        }
        if (args.hasNext() && !args.nextIs("ASYNC") && !args.nextIs("SYNC")) {
            throw new CommandException("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
        }
        int removed = call.engine().functions().flush();
        if (removed > 0) {
            call.databaseChanged(removed);
        }
        call.reply().ok();
    }

    private static void list(EngineCall call) {
        Arguments args = call.args();
        Bytes pattern = null;
        boolean withCode = false;
        while (args.hasNext()) {
            if (!withCode && args.nextIs("WITHCODE")) {
                withCode = true;
            } else if (pattern == null && args.nextIs("LIBRARYNAME")) {
                if (!args.hasNext()) {
                    throw new CommandException("ERR library name argument was not given");
                }
                pattern = args.next();
            } else {
                throw new CommandException("ERR Unknown argument " + args.nextString());
            }
        }
        List<FunctionRegistry.Library> libraries =
                call.engine().functions().matching(pattern == null ? ANY_NAME : pattern);
        call.reply().array(libraries.size());
        for (FunctionRegistry.Library library : libraries) {
            describe(call.reply(), library, withCode);
        }
    }

    private static void describe(Reply reply, FunctionRegistry.Library library, boolean withCode) {
        reply.map(withCode ? 4 : 3);
        reply.text("library_name");
        reply.bulk(library.name());
        Replies.field(reply, "engine", library.engine());
        reply.text("functions");
        reply.array(library.functions().size());
        library.functions().forEach(function -> describe(reply, function));
        if (withCode) {
            reply.text("library_code");
            reply.bulk(library.code());
        }
    }

    private static void describe(Reply reply, FunctionRegistry.LibraryFunction function) {
        reply.map(3);
        Replies.field(reply, "name", function.name());
        reply.text("description");
        if (function.description() == null) {
            reply.nil();
        } else {
            reply.text(function.description());
        }
        reply.text("flags");
        Replies.statusSet(reply, function.flags());
    }
}
