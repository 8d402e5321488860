package dev.mortise.server;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.NO_MULTI;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.Threads;
import dev.mortise.persistence.Persistence;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code SHUTDOWN}. It has no reply unless it fails, as the connection is closed by then. */
final class ShutdownCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ShutdownCommand.class);
    private static final List<String> OPTIONS = List.of("NOSAVE", "SAVE", "NOW", "FORCE", "ABORT");

    private ShutdownCommand() {}

    static void register(Registry registry, Server server) {
        registry.command("SHUTDOWN")
                .syntax("[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]")
                .flags(ADMIN, NO_MULTI, CommandFlag.BUSY)
                .summary("Puts the data on disk and stops the server.")
                .run(EngineCall.handler(call -> shutDown(call, server)));
    }

    /** {@code NOW} skips the wait for replicas. A stop cannot be called off, so {@code ABORT} finds none. */
    private static void shutDown(EngineCall call, Server server) {
        Set<String> options = new HashSet<>();
        while (call.args().hasNext()) {
            options.add(
                    OPTIONS.stream().filter(call.args().next()::is).findAny().orElseThrow(CommandException::syntax));
        }
        if (options.containsAll(List.of("SAVE", "NOSAVE")) || (options.contains("ABORT") && options.size() > 1)) {
            throw CommandException.syntax();
        }
        if (options.contains("ABORT")) {
            throw new CommandException("ERR No shutdown in progress.");
        }
        Persistence.FinalSave save = options.contains("SAVE")
                ? Persistence.FinalSave.ALWAYS
                : options.contains("NOSAVE") ? Persistence.FinalSave.NEVER : Persistence.FinalSave.IF_CONFIGURED;
        call.replyWhenDone(CompletableFuture.runAsync(
                () -> {
                    try {
                        server.stop(save, options.contains("FORCE"), !options.contains("NOW"));
                    } catch (CommandException e) {
                        LOG.error("SHUTDOWN could not put the data on disk: {}", e.getMessage());
                        throw new CommandException("ERR Errors trying to SHUTDOWN. Check logs.");
                    }
                },
                task -> Threads.named("shutdown").newThread(task).start()));
    }
}
