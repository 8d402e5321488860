package dev.mortise.engine;

import dev.mortise.api.Reply;
import dev.mortise.api.spi.ReplyBuffer;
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
}
