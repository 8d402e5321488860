package dev.mortise.server;

import dev.mortise.Client;
import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Durability;
import dev.mortise.engine.ObjectReplies;
import dev.mortise.engine.Outcome;
import dev.mortise.engine.Session;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs commands on the caller's thread. */
final class LocalClient implements Client {
    private final Session session;
    private final Durability durability;
    private volatile boolean closed;

    LocalClient(Session session, Durability durability) {
        this.session = session;
        this.durability = durability;
        session.setProtocol(3);
    }

    @Override
    public @Nullable Object call(Object... words) {
        if (closed) {
            throw new IllegalStateException("this client is closed");
        }
        ObjectReplies replies = new ObjectReplies();
        Outcome outcome = session.execute(Request.of(words), replies);
        if (!durability.commit(outcome.logPosition()) && outcome.writeReplies() != null) {
            throw new CommandException(Durability.OUTCOME_UNKNOWN);
        }
        CompletableFuture<Consumer<Reply>> laterReply = outcome.laterReply();
        if (laterReply != null) {
            laterReply.join().accept(replies);
        }
        if (outcome.closes()) {
            close();
        }
        Object result = replies.result();
        if (result instanceof CommandException error) {
            throw new CallFailure(error.getMessage());
        }
        return result;
    }

    @Override
    public void close() {
        closed = true;
    }

    /** An error reply with the caller's stack, which a handler's exception is spared. */
    private static final class CallFailure extends CommandException {
        CallFailure(String message) {
            super(message, true);
        }
    }
}
