package dev.mortise.scripting;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Script;
import dev.mortise.scripting.lua.Lua;
import dev.mortise.scripting.lua.LuaError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one script or function at a time, and ends it on request. */
final class Runner {
    private static final Set<Script.Flag> READ_ONLY = EnumSet.of(Script.Flag.NO_WRITES);

    private @Nullable Run run;

    /** Other clients see it only once it has run past {@code busy-reply-threshold}. */
    static final class Run {
        final Compiled code;
        final boolean isFunction;
        final Script script;
        final List<Bytes> command;
        long startNanos;
        boolean killed;

        Run(Compiled code, boolean isFunction, Script script, List<Bytes> command) {
            this.code = code;
            this.isFunction = isFunction;
            this.script = script;
            this.command = command;
        }

        boolean mayGoOn() {
            startNanos = startNanos == 0 ? System.nanoTime() : startNanos;
            return script.checkpoint() && !killed;
        }
    }

    /** Declares a command that takes some code's name, keys and arguments, and its read-only twin. */
    static void declare(
            Registry registry, String name, String subject, String summary, BiConsumer<Call, Boolean> handler) {
        String syntax = subject + " numkeys:integer [key:key...] [arg...]";
        registry.command(name)
                .syntax(syntax)
                .flags(CommandFlag.SCRIPT)
                .uses(KeyUse.READ_WRITE)
                .summary(summary + ".")
                .run(call -> handler.accept(call, false));
        registry.read(name + "_RO")
                .syntax(syntax)
                .flags(CommandFlag.SCRIPT)
                .summary(summary + ", which may not write.")
                .run(call -> handler.accept(call, true));
    }

    static int checkKeyCount(long count, Arguments args) {
        if (count < 0 || count > args.remaining()) {
            throw new CommandException(
                    count < 0
                            ? "ERR Number of keys can't be negative"
                            : "ERR Number of keys can't be greater than number of args");
        }
        return (int) count;
    }

    @Nullable
    Run current() {
        return run;
    }

    void run(Call call, Sandbox sandbox, Compiled code, int keyCount, boolean readOnly, boolean isFunction) {
        if (readOnly && code.flagWords() != null && !code.flags().contains(Script.Flag.NO_WRITES)) {
            throw new CommandException("ERR Can not execute a script with write flag using *_ro command.");
        }
        Lua lua = sandbox.lua;
        try (Script script = call.scripts().begin(readOnly && code.flagWords() == null ? READ_ONLY : code.flags())) {
            Run started = new Run(code, isFunction, script, isFunction ? wordsOf(call, code, keyCount) : List.of());
            run = started;
            sandbox.redis.serve(script);
            lua.pushKept(code.reference());
            sandbox.passArguments(call.args(), keyCount, !isFunction);
            String error = lua.call(isFunction ? 2 : 0, 1, started::mayGoOn)
                    ? sandbox.redis.errorOnTop()
                    : describeFailure(sandbox, started);
            if (error == null) {
                sandbox.redis.writeTop(call.reply());
            } else {
                fail(call.reply(), error);
            }
        } catch (LuaError e) {
            throw new CommandException("ERR " + e.getMessage());
        } finally {
            run = null;
            sandbox.reset();
        }
    }

    private static List<Bytes> wordsOf(Call call, Compiled code, int keyCount) {
        List<Bytes> words = new ArrayList<>(List.of(call.args().name(), Bytes.of(code.name()), Bytes.of(keyCount)));
        for (int i = 0; i < call.args().remaining(); i++) {
            words.add(call.args().peek(i));
        }
        return words;
    }

    private static String describeFailure(Sandbox sandbox, Run failed) {
        String position = sandbox.lua.errorPosition();
        String error = !sandbox.lua.wasInterrupted()
                ? sandbox.errorReply()
                : failed.killed
                        ? "ERR Script killed by user with " + (failed.isFunction ? "FUNCTION" : "SCRIPT") + " KILL..."
                        : "ERR Script ended, as the server is stopping.";
        return error + " script: " + failed.code.name() + (position.isEmpty() ? "" : ", on @" + position) + ".";
    }

    /** A script's error goes out as it is, though it may lack the code that an exception would add. */
    private static void fail(Reply reply, String error) {
        CommandException failure = new CommandException(error);
        if (error.equals(failure.getMessage())) {
            throw failure;
        }
        reply.error(error);
    }

    void kill(Call call, boolean function) {
        if (run == null) {
            throw new CommandException("NOTBUSY No scripts in execution right now.");
        }
        if (run.script.hasWritten()) {
            throw new CommandException(
                    "UNKILLABLE Sorry the script already executed write commands against the dataset. You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.");
        }
        if (run.isFunction != function) {
            throw new CommandException("BUSY Redis is busy running a script. You can only call "
                    + (run.isFunction ? "FUNCTION" : "SCRIPT") + " KILL or SHUTDOWN NOSAVE.");
        }
        run.killed = true;
        call.reply().ok();
    }
}
