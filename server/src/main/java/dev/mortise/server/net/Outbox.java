package dev.mortise.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.engine.Durability;
import dev.mortise.engine.Outcome;
import dev.mortise.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One connection's replies on their way to the socket. Each waits until the log is safe up to its commands. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the connection as an exception.
final class Outbox {
    /** Above this, replies go out at once rather than at the end of the turn. */
    private static final int MAX_UNSENT_BYTES = 128 * 1024;

    private record Held(ByteBuf replies, long logPosition, Outcome.@Nullable Span writeReplies) {}

    private final Channel channel;
    private final ChannelLink link;
    private final Turn turn;
    private final ArrayDeque<Held> held = new ArrayDeque<>();
    private long unsentBytes;

    Outbox(Channel channel, ChannelLink link, Turn turn) {
        this.link = link;
        this.channel = channel;
        this.turn = turn;
    }

    /** Takes the replies out of the writer. */
    void add(RespWriter out, long logPosition, Outcome.@Nullable Span writeReplies) {
        ByteBuf replies = out.drain();
        unsentBytes += replies.readableBytes();
        link.countSent(replies.readableBytes());
        if (held.isEmpty()) {
            turn.sendLater(this);
        }
        held.add(new Held(replies, logPosition, writeReplies));
        if (unsentBytes > MAX_UNSENT_BYTES) {
            release();
        }
    }

    /** Waits for the log, and sends everything. */
    void release() {
        for (Held next = held.poll(); next != null; next = held.poll()) {
            boolean safe = turn.durability().commit(next.logPosition);
            channel.write(safe ? next.replies : withWritesFailed(next), channel.voidPromise());
        }
        unsentBytes = 0;
        channel.flush();
    }

    void closeWhenSent() {
        release();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /** Replaces the replies to writes by an error. Those to reads stand. */
    private ByteBuf withWritesFailed(Held failed) {
        ArrayDeque<Outcome.Span> spans = new ArrayDeque<>();
        for (Outcome.Span span = failed.writeReplies; span != null; span = span.previous()) {
            spans.addFirst(span);
        }
        ByteBuf replies = failed.replies;
        ByteBuf result = channel.alloc().directBuffer();
        for (Outcome.Span span : spans) {
            result.writeBytes(replies, span.start() - replies.readerIndex());
            result.writeCharSequence(("-" + Durability.OUTCOME_UNKNOWN + "\r\n").repeat(span.replyCount()), US_ASCII);
            replies.readerIndex(span.end());
        }
        result.writeBytes(replies);
        replies.release();
        return result;
    }
}
