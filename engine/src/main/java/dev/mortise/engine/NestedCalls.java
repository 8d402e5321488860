package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import org.jspecify.annotations.Nullable;

/** Runs the commands that one handler invokes. They have a session of their own, so {@code SELECT} moves only them. */
final class NestedCalls {
    private static final int MAX_DEPTH = 32;

    private final EngineCall outer;
    private final Session session;
    private final Transaction transaction;

    NestedCalls(EngineCall outer) {
        this.outer = outer;
        this.session = outer.session().newInner();
        this.transaction = new Transaction(session);
    }

    @Nullable
    Object invoke(Request request) {
        Engine engine = outer.engine();
        Command command = engine.catalog().commands().find(request);
        if (command == null) {
            throw engine.catalog().commands().unknown(request);
        }
        check(command);
        if (command.writes()) {
            // Refused this early, it leaves the handler's own changes free to be dropped.
            KeyGuard guard = new KeyGuard(session, outer.keys(), null, command, request);
            command.keysOf(request).forEach(key -> guard.check(session.database(), key, null));
            outer.beforeNestedWrite();
        }
        ObjectReplies replies = new ObjectReplies();
        EngineCall inner = new EngineCall(
                engine,
                session,
                transaction,
                new BatchKeys(),
                replies,
                outer.isReplay() ? EngineCall.Mode.REPLAY : EngineCall.Mode.UNIT);
        inner.keys().nestIn(outer.keys());
        inner.runAlone(command, request);
        Object result = replies.result();
        if (result instanceof CommandException error) {
            throw error;
        }
        return result;
    }

    private void check(Command command) {

        String problem = null;
        if (!command.isInvocable()) {
            problem = "it is about the server or the connection, or runs a script";
        } else if (command.writes() && !outer.keys().isWritable()) {
            problem = "it writes. Declare the caller with Registry.write";
        } else if (command.writes()
                && command.keySpecs().isEmpty()
                && outer.keys().hasOpenValues()) {
            problem = "it may change any key, and one is open for writing. Invoke it first";
        } else if (outer.keys().depth() >= MAX_DEPTH) {
            problem = "calls are nested " + MAX_DEPTH + " deep";
        }
        if (problem != null) {
            throw new CommandException(
                    "ERR '" + outer.args().command() + "' cannot invoke '" + command.name() + "': " + problem);
        }
    }
}
