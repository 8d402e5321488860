package dev.mortise.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch of requests.
 *
 * @param logPosition the replies must not be sent until the log is safe up to here
 * @param writeReplies where the replies to the logged commands are in the buffer, last first
 * @param laterReply if not null, nothing may run in the session until it comes. It is the reply to the last command, or empty if the next one is held
 * @param closes whether the session ends with these replies
 */
public record Outcome(
        long logPosition,
        @Nullable Span writeReplies,
        @Nullable CompletableFuture<LateReply> laterReply,
        boolean closes) {

    /** A run of replies in a buffer, and the runs before it. */
    public record Span(
            int start, int end, int replyCount, @Nullable Span previous) {}
}
