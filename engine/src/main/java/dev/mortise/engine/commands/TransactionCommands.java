package dev.mortise.engine.commands;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.LOADING;
import static dev.mortise.engine.EngineCall.handler;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Transaction;
import java.util.Locale;

/** {@code MULTI} and what goes with it. */
final class TransactionCommands {
    private TransactionCommands() {}

    static void register(Registry registry) {
        registry.command("MULTI")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Starts to queue commands.")
                .run(handler(TransactionCommands::multi));
        registry.command("EXEC")
                .flags(LOADING)
                .summary("Runs the queued commands as one, unless a watched key has changed.")
                .run(handler(call -> opened(call).execute(call)));
        registry.command("DISCARD")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Drops the queued commands.")
                .run(handler(TransactionCommands::discard));
        registry.command("WATCH")
                .keys("key")
                .flags(FAST)
                .summary("Makes the next EXEC depend on keys staying as they are.")
                .run(handler(TransactionCommands::watch));
        registry.command("UNWATCH")
                .flags(FAST, LOADING, CommandFlag.BUSY)
                .summary("Forgets the watched keys.")
                .run(handler(TransactionCommands::unwatch));
    }

    private static void multi(EngineCall call) {
        if (call.transaction().isOpen()) {
            throw new CommandException("ERR MULTI calls can not be nested");
        }
        call.transaction().open();
        call.reply().ok();
    }

    private static Transaction opened(EngineCall call) {
        if (!call.transaction().isOpen()) {
            throw new CommandException("ERR " + call.args().command().toUpperCase(Locale.ROOT) + " without MULTI");
        }
        return call.transaction();
    }

    private static void discard(EngineCall call) {
        opened(call).discard();
        call.reply().ok();
    }

    private static void watch(EngineCall call) {
        if (call.transaction().isOpen()) {
            throw new CommandException("ERR WATCH inside MULTI is not allowed");
        }
        while (call.args().hasNext()) {
            call.transaction().watch(call, call.args().next());
        }
        call.reply().ok();
    }

    private static void unwatch(EngineCall call) {
        call.transaction().unwatch();
        call.reply().ok();
    }
}
