package dev.mortise.scripting;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.FunctionLibrary;
import dev.mortise.api.Glob;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code FCALL} and {@code FUNCTION}. */
final class FunctionCommands {
    private static final Bytes ANY_NAME = Bytes.of("*");

    private enum Policy {
        APPEND,
        REPLACE,
        FLUSH
    }

    private final Functions functions;
    private final Runner runner;

    FunctionCommands(Functions functions, Runner runner) {
        this.functions = functions;
        this.runner = runner;
    }

    void register(Registry registry) {
        Runner.declare(registry, "FCALL", "function", "Runs a function", this::call);
        registry.write("FUNCTION LOAD")
                .syntax("[REPLACE] function-code")
                .summary("Adds a library of functions.")
                .run(this::load);
        registry.write("FUNCTION RESTORE")
                .syntax("serialized-value [FLUSH|APPEND|REPLACE]")
                .summary("Adds the libraries of a payload.")
                .run(this::restore);
        registry.write("FUNCTION DELETE")
                .string("library-name")
                .flags(CommandFlag.SHRINKS)
                .summary("Deletes a library of functions.")
                .run(FunctionCommands::delete);
        registry.write("FUNCTION FLUSH")
                .flags(CommandFlag.SHRINKS)
                .syntax("[ASYNC|SYNC]")
                .summary("Deletes every library of functions.")
                .run(FunctionCommands::flush);
        registry.command("FUNCTION DUMP")
                .summary("Returns all libraries as a payload.")
                .run(call -> call.reply().bulk(call.scripts().dumpLibraries()));
        registry.command("FUNCTION LIST")
                .syntax("[LIBRARYNAME library-name-pattern] [WITHCODE]")
                .summary("Describes the libraries of functions.")
                .run(this::list);
        registry.command("FUNCTION STATS")
                .flags(CommandFlag.BUSY)
                .summary("Describes the running function, and counts all.")
                .run(this::describeState);
        registry.command("FUNCTION KILL")
                .flags(CommandFlag.BUSY)
                .summary("Ends a function that runs too long, unless it has written.")
                .run(call -> runner.kill(call, true));
    }

    private void call(Call call, boolean readOnly) {
        Compiled function = functions.of(call).find(call.args().next());
        if (function == null) {
            throw new CommandException("ERR Function not found");
        }
        int keyCount = Runner.checkKeyCount(call.args().nextLong("ERR Bad number of keys provided"), call.args());
        runner.run(call, functions.sandbox.get(), function, keyCount, readOnly, true);
    }

    private void load(Call call) {
        Policy policy = Policy.APPEND;
        while (call.args().remaining() > 1) {
            if (!call.args().nextIs("REPLACE")) {
                throw new CommandException(
                        "ERR Unknown option given: " + call.args().next());
            }
            policy = Policy.REPLACE;
        }
        FunctionLibrary library = parse(call.args().next());
        add(call, List.of(library), policy, "'");
        call.reply().bulk(library.name());
    }

    private static FunctionLibrary parse(Bytes code) {
        try {
            return FunctionLibrary.of(code);
        } catch (MalformedDataException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
    }

    private void restore(Call call) {
        checkAtMost(call.args(), 2);
        Bytes payload = call.args().next();
        Bytes word = call.args().hasNext() ? call.args().next() : Bytes.of(Policy.APPEND.name());
        Policy policy = Stream.of(Policy.values())
                .filter(each -> word.is(each.name()))
                .findAny()
                .orElseThrow(() -> new CommandException(
                        "ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE."));
        add(call, call.scripts().readLibraries(payload), policy, "");
        call.reply().ok();
    }

    private void add(Call call, List<FunctionLibrary> added, Policy policy, String quote) {
        List<FunctionLibrary> next = new ArrayList<>(
                policy == Policy.FLUSH ? List.of() : call.scripts().libraries());
        for (FunctionLibrary library : added) {
            if (next.removeIf(old -> old.name().equals(library.name()))
                    && policy == Policy.APPEND
                    && !call.isReplay()) {
                throw new CommandException("ERR Library " + quote + library.name() + quote + " already exists");
            }
            next.add(library);
        }
        functions.replace(call, next);
    }

    private static void delete(Call call) {
        Bytes name = call.args().next();
        List<FunctionLibrary> next = new ArrayList<>(call.scripts().libraries());
        if (!next.removeIf(library -> library.name().equals(name))) {
            throw new CommandException("ERR Library not found");
        }
        call.scripts().setLibraries(next);
        call.reply().ok();
    }

    private static void flush(Call call) {
        Arguments args = call.args();
        checkAtMost(args, 1);
        if (args.hasNext() && !args.nextIs("ASYNC") && !args.nextIs("SYNC")) {
            throw new CommandException("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
        }
        call.scripts().setLibraries(List.of());
        call.reply().ok();
    }

    private static void checkAtMost(Arguments args, int count) {
        if (args.remaining() > count) {
            throw new CommandException("ERR unknown subcommand or wrong number of arguments for '"
                    + args.command().replace("function|", "") + "'. Try FUNCTION HELP.");
        }
    }

    private void list(Call call) {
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
        functions.of(call);
        call.reply().beginArray();
        for (FunctionLibrary library : call.scripts().libraries()) {
            if (Glob.matches(requireNonNullElse(pattern, ANY_NAME), library.name())) {
                describe(call.reply(), library, withCode);
            }
        }
        call.reply().endArray();
    }

    private void describe(Reply reply, FunctionLibrary library, boolean withCode) {
        reply.map(withCode ? 4 : 3);
        Stream.of("library_name", library.name().toString(), "engine", library.engine(), "functions")
                .forEach(reply::text);
        reply.array(functions.in(library).size());
        for (Compiled function : functions.in(library)) {
            List<String> flags = requireNonNull(function.flagWords());
            reply.map(3);
            Stream.of("name", function.name(), "description").forEach(reply::text);
            reply.bulk(function.description());
            reply.text("flags");
            reply.set(flags.size());
            flags.forEach(reply::status);
        }
        if (withCode) {
            reply.text("library_code");
            reply.bulk(library.code());
        }
    }

    private void describeState(Call call) {
        Runner.Run run = runner.current();
        int functionCount = (run == null ? functions.of(call) : functions).count();
        Reply reply = call.reply();
        reply.map(2);
        reply.text("running_script");
        if (run == null || !run.isFunction) {
            reply.nil();
        } else {
            reply.map(3);
            Stream.of("name", run.code.name(), "command").forEach(reply::text);
            reply.array(run.command.size());
            run.command.forEach(reply::bulk);
            reply.text("duration_ms");
            reply.integer(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - run.startNanos));
        }
        reply.text("engines");
        reply.map(1);
        reply.text("LUA");
        reply.map(2);
        reply.text("libraries_count");
        reply.integer(call.scripts().libraries().size());
        reply.text("functions_count");
        reply.integer(functionCount);
    }
}
