package dev.mortise.server.net;

import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Outcome;
import dev.mortise.engine.Session;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import dev.mortise.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Parses one client's requests and runs them in batches.
 *
 * <p>While a command is pending, or the client does not read its replies, input is still taken in and only waits to run. A
 * client that writes its whole pipeline before it reads would otherwise block for ever.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final Session session;
    /** Shared by the connections of an event loop, so it stays in the cache. */
    private final RespWriter out;

    private final Outbox outbox;
    private final RequestParser parser = RequestParser.forClient();
    /** Parsed, and left over from a batch that ended early. */
    private List<Request> leftOver = List.of();

    private @Nullable String protocolError;
    private boolean inputEnded;
    private boolean awaitsReply;
    private boolean closing;

    Connection(Session session, RespWriter out, Outbox outbox) {
        this.session = session;
        this.out = out;
        this.outbox = outbox;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        try {
            if (!closing && protocolError == null) {
                parser.feed(input);
            }
        } catch (ProtocolException e) {
            LOG.warn("Closing the connection from {}: {}", context.channel().remoteAddress(), e.getMessage());
            protocolError = e.getMessage();
        } finally {
            input.release();
        }
        runRequests(context);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        outbox.flush();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            context.executor().execute(() -> resume(context));
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            resume(context);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection from {}", context.channel().remoteAddress(), cause);
        }
        closing = true;
        context.close();
    }

    private void resume(ChannelHandlerContext context) {
        try {
            runRequests(context);
            outbox.flush();
        } catch (RuntimeException | Error e) {
            exceptionCaught(context, e);
        }
    }

    private void runRequests(ChannelHandlerContext context) {
        while (!closing && !awaitsReply && context.channel().isWritable()) {
            List<Request> batch = leftOver.isEmpty() ? parseBatch() : leftOver;
            if (batch.isEmpty()) {
                closeIfEnded();
                return;
            }
            out.clear();
            Outcome outcome = session.execute(batch, out);
            if (outcome.executed() < batch.size() || !leftOver.isEmpty()) {
                leftOver = List.copyOf(batch.subList(outcome.executed(), batch.size()));
            }
            outbox.add(out, outcome.logPosition(), outcome.writeReplies());
            CompletableFuture<Consumer<Reply>> laterReply = outcome.laterReply();
            if (laterReply != null) {
                awaitsReply = true;
                laterReply.thenAcceptAsync(
                        reply -> {
                            send(reply);
                            awaitsReply = false;
                            resume(context);
                        },
                        context.executor());
            } else if (outcome.closes()) {
                close();
            }
        }
    }

    private List<Request> parseBatch() {
        List<Request> batch = new ArrayList<>(Math.min(Session.MAX_BATCH, 1 + parser.buffered() / 24));
        try {
            while (protocolError == null && batch.size() < Session.MAX_BATCH) {
                Request request = parser.next();
                if (request == null) {
                    break;
                }
                checkNotHttp(request);
                batch.add(request);
            }
        } catch (ProtocolException e) {
            protocolError = e.getMessage();
        }
        return batch;
    }

    /** A web page can make a browser post to loopback, and the lines of its body would run as inline commands. */
    private static void checkNotHttp(Request request) throws ProtocolException {
        int length = request.length(0);
        if ((length == 4 && request.word(0).is("POST"))
                || (length == 5 && request.word(0).is("Host:"))) {
            throw new ProtocolException("this port speaks RESP, not HTTP");
        }
    }

    private void closeIfEnded() {
        String error = protocolError;
        if (error != null) {
            send(reply -> reply.error("ERR Protocol error: " + error));
        }
        if (error != null || inputEnded) {
            close();
        }
    }

    private void send(Consumer<Reply> reply) {
        out.clear();
        out.startReply(session.protocol());
        reply.accept(out);
        outbox.add(out, 0, null);
    }

    private void close() {
        closing = true;
        outbox.closeWhenSent();
    }
}
