package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.ReplyBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/**
 * A reply that comes after the rest of its batch.
 *
 * @param reply from {@link ReplyBuffer#newBuffer} of the batch's buffer
 * @param logPosition it must not be sent until the log is safe up to here
 * @param logged whether its command was
 */
public record LateReply(ReplyBuffer reply, long logPosition, boolean logged) {
    static LateReply of(ReplyBuffer like, int protocol, Consumer<Reply> content) {
        ReplyBuffer reply = like.newBuffer();
        reply.startReply(protocol);
        content.accept(reply);
        return new LateReply(reply, 0, false);
    }

    /** {@code OK} once some work is done, or its error. */
    static CompletableFuture<LateReply> after(CompletableFuture<?> work, ReplyBuffer like, int protocol) {
        return work.handle((result, failure) -> of(like, protocol, failure == null ? Reply::ok : errorReply(failure)));
    }

    private static Consumer<Reply> errorReply(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        String message = cause instanceof CommandException error ? error.getMessage() : "ERR " + cause;
        return reply -> reply.error(message);
    }
}
