package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Glob;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.FunctionRegistry;
import dev.mortise.engine.Library;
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
        registry.write("FUNCTION DELETE")
                .string("library-name")
                .flags(SHRINKS)
                .summary("Deletes a library of functions.")
                .run(handler(FunctionCommands::delete));
        registry.write("FUNCTION LOAD")
                .syntax("[REPLACE] function-code")
                .summary("Keeps a library of functions. Only a log can use it.")
                .run(handler(FunctionCommands::load));
        registry.write("FUNCTION RESTORE")
                .syntax("serialized-value [FLUSH|APPEND|REPLACE]")
                .summary("Keeps the libraries of a payload. Only a log can use it.")
                .run(handler(FunctionCommands::restore));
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

    private static void delete(EngineCall call) {
        if (!call.engine().functions().remove(call.args().next())) {
            throw new CommandException("ERR Library not found");
        }
        call.databaseChanged(1);
        call.reply().ok();
    }

    private static void load(EngineCall call) {
        checkIsReplay(call);
        call.args().nextIs("REPLACE");
        keep(call, List.of(call.args().next()));
    }

    private static void restore(EngineCall call) {
        checkIsReplay(call);
        Bytes payload = call.args().next();
        DumpCommands.checkIntact(call.engine().dumper(), payload);
        if (call.args().nextIs("FLUSH")) {
            call.engine().functions().flush();
        }
        keep(call, call.engine().dumper().restoreLibraries(payload));
    }

    /** What a log holds has been compiled once. Unchecked code would make files that Redis and Valkey refuse. */
    private static void checkIsReplay(EngineCall call) {
        if (!call.isReplay()) {
            throw new CommandException(
                    "ERR Mortise cannot run functions. It only keeps the libraries of the files that it loads");
        }
    }

    private static void keep(EngineCall call, List<Bytes> codes) {
        codes.stream().map(Library::of).forEach(call.engine().functions()::put);
        call.databaseChanged(codes.size());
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
        Bytes wanted = pattern == null ? ANY_NAME : pattern;
        List<Library> libraries = call.engine().functions().all().stream()
                .filter(library -> Glob.matches(wanted, library.name()))
                .toList();
        call.reply().array(libraries.size());
        for (Library library : libraries) {
            describe(call.reply(), library, withCode);
        }
    }

    private static void describe(Reply reply, Library library, boolean withCode) {
        reply.map(withCode ? 4 : 3);
        reply.text("library_name");
        reply.bulk(library.name());
        Replies.field(reply, "engine", library.engine());
        reply.text("functions");
        reply.array(0); // Only running the code would tell.
        if (withCode) {
            reply.text("library_code");
            reply.bulk(library.code());
        }
    }
}
