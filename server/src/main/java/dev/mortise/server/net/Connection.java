package dev.mortise.server.net;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.Batch;
import dev.mortise.engine.Engine;
import dev.mortise.engine.LateReply;
import dev.mortise.engine.Outcome;
import dev.mortise.engine.Session;
import dev.mortise.engine.Transaction;
import dev.mortise.engine.access.User;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import dev.mortise.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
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

    /** More input than this runs at once, while it is in the cache, rather than at the end of the turn. */
    private static final int MAX_DEFERRED_BYTES = 8 * 1024;

    /** What a client that has not authenticated may leave unread. */
    private static final int MAX_STRANGER_OUTPUT = 64 * 1024;

    private final Channel channel;
    private final Session session;
    private final Greeter.Shared shared;
    private final ChannelLink link;
    private final Turn turn;
    private final Outbox outbox;
    private final Batch batch;
    private final RequestParser parser = RequestParser.forClient();
    private @Nullable String protocolError;
    private boolean inputEnded;
    private boolean awaitsTurn;
    private @Nullable CompletableFuture<LateReply> awaitedReply;
    private boolean closing;

    /** A script that runs long serves the other connections from inside its command. */
    private boolean executing;

    private boolean hadStrangerLimits = true;

    Connection(Channel channel, Greeter.Shared shared, Turn turn) {
        this.channel = channel;
        this.shared = shared;
        this.turn = turn;
        this.link = new ChannelLink(channel, shared.traffic(), parser, this::closeAfterKill, this::sendReplies, turn);
        this.session = shared.engine().openSession(link);
        this.outbox = new Outbox(channel, link, turn);
        this.batch = new Batch(session, new Transaction(session));
        session.subscriber().onMessages(this::wakeUp);
        Engine engine = shared.engine();
        channel.closeFuture()
                .addListener(closed -> engine.lock().run(() -> engine.clients().remove(session)));
        shared.limits().applyTo(parser, isAuthenticated());
    }

    private boolean isAuthenticated() {
        return session.profile().user() != User.NOBODY;
    }

    private void wakeUp() {
        if (channel.eventLoop().inEventLoop()) {
            runLater();
        } else {
            channel.eventLoop().execute(this::runLater);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        endInput();
        runLater();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        try {
            if (!closing && protocolError == null) {
                link.countReceived(input.readableBytes());
                parser.feed(input);
            }
        } catch (ProtocolException e) {
            LOG.warn("Closing the connection from {}: {}", channel.remoteAddress(), e.getMessage());
            shared.traffic().inputDisconnections.increment();
            protocolError = e.getMessage();
        } finally {
            input.release();
        }
        if (parser.buffered() > MAX_DEFERRED_BYTES) {
            run();
        } else {
            runLater();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        runLater();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            endInput();
            run();
        }
    }

    /** A client that has left must not be served: it would take an element with it. */
    private void endInput() {
        inputEnded = true;
        if (awaitedReply != null && session.stopWaiting()) {
            close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause.getCause() instanceof SSLException refusal) {
            LOG.info(
                    "Closing the connection from {}: {}",
                    link.address(),
                    refusal instanceof NotSslRecordException ? "it does not speak TLS" : refusal.getMessage());
            closeAtOnce();
        } else if (cause instanceof IOException) {
            endInput(); // What has arrived still runs: a client may write and leave without its replies.
            runLater();
        } else {
            abort(cause);
        }
    }

    private void runLater() {
        if (!awaitsTurn) {
            awaitsTurn = true;
            turn.runLater(this);
        }
    }

    /** Returns the batch that {@link #run} starts with. */
    Batch prepare() {
        awaitsTurn = false;
        try {
            refill();
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        return batch;
    }

    /** Runs all the requests that can run now. */
    void run() {
        if (executing) {
            return;
        }
        try {
            // A message must not overtake a reply that is on its way to this thread.
            if (session.subscriber().hasMessages() && !closing && (awaitedReply == null || !awaitedReply.isDone())) {
                sendMessages();
            }
            while (mayRun() && refill()) {
                if (batch.mayRunScripts() && !turn.isFinishing()) {
                    runLater();
                    return;
                }
                RespWriter out = turn.scratch();
                executing = true;
                Outcome outcome = session.execute(batch, out);
                executing = false;
                outbox.add(out, outcome.logPosition(), outcome.writeReplies());
                follow(outcome);
                if (!isAuthenticated() && link.outputBytes() > MAX_STRANGER_OUTPUT) {
                    closeAtOnce();
                }
            }
            if (mayRun()) {
                closeIfEnded();
            }
        } catch (RuntimeException | Error e) {
            abort(e);
        }
    }

    /** A publisher cannot be made to wait, so a subscriber that does not read has to go. */
    private void sendMessages() {
        // The limit of a subscriber is a setting. Any other client's messages are held to what its replies are.
        boolean lags = session.subscriber().isSubscribed()
                ? shared.limits().isPastHardLimit(session)
                : channel.isActive() && !channel.isWritable();
        if (session.subscriber().hasOverflowed() || lags) {
            LOG.warn("Closing the connection from {}: it does not read its messages", link.address());
            shared.traffic().outputDisconnections.increment();
            closeAtOnce();
        } else {
            RespWriter out = turn.scratch();
            outbox.add(out, session.takeMessages(out), null);
        }
    }

    private boolean mayRun() {
        return !closing && awaitedReply == null && (channel.isWritable() || !channel.isActive());
    }

    private void follow(Outcome outcome) {
        CompletableFuture<LateReply> laterReply = outcome.laterReply();
        if (laterReply != null) {
            awaitedReply = laterReply;
            link.waiting = true;
            laterReply.thenAcceptAsync(this::resume, channel.eventLoop());
            if (inputEnded) {
                endInput();
            }
        } else if (outcome.closes()) {
            close();
        }
    }

    private void resume(LateReply late) {
        RespWriter out = (RespWriter) late.reply();
        if (!closing) {
            outbox.add(out, late.logPosition(), late.logged() ? new Outcome.Span(0, out.position(), 1, null) : null);
        }
        link.waiting = false;
        awaitedReply = null;
        runLater();
    }

    /** Returns whether the batch has a request to run. */
    private boolean refill() {
        if (!executing && batch.isDone() && (parser.buffered() > 0 || hadStrangerLimits)) {
            // A stranger's next request may be the one that lifts its limits.
            boolean authenticated = isAuthenticated();
            shared.limits().applyTo(parser, authenticated);
            hadStrangerLimits = !authenticated;
            batch.fill(parseRequests(authenticated ? Batch.MAX_REQUESTS : 1));
        }
        return !batch.isDone();
    }

    private List<Request> parseRequests(int limit) {
        List<Request> requests = new ArrayList<>(Math.min(limit, 1 + parser.buffered() / 24));
        try {
            while (protocolError == null && requests.size() < limit) {
                Request request = parser.next();
                if (request == null) {
                    break;
                }
                checkNotHttp(request);
                requests.add(request);
            }
        } catch (ProtocolException e) {
            protocolError = e.getMessage();
        }
        return requests;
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
            RespWriter out = turn.scratch();
            out.startReply(session.protocol());
            out.error("ERR Protocol error: " + error);
            outbox.add(out, 0, null);
        }
        if (error != null || inputEnded) {
            close();
        }
    }

    private void close() {
        closing = true;
        session.close();
        outbox.closeWhenSent();
    }

    /** The replies that the socket takes at once still go out, as the one to the command that killed it. */
    private void closeAfterKill() {
        outbox.release();
        closeAtOnce();
    }

    private void sendReplies() {
        outbox.release();
    }

    private void abort(Throwable cause) {
        LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
        closeAtOnce();
    }

    private void closeAtOnce() {
        closing = true;
        session.close();
        channel.close();
    }
}
