package dev.mortise.engine;

import dev.mortise.api.Arguments;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Handler;
import dev.mortise.api.Reply;
import dev.mortise.api.SettingValues;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the commands of one batch, and is the {@link Call} that their handlers see. The engine's own commands, which
 * belong to no type, reach the rest of the engine through it.
 */
public final class EngineCall implements Call {
    private static final Logger LOG = LoggerFactory.getLogger(EngineCall.class);

    private final Engine engine;
    private final Session session;
    private final ReplyBuffer out;
    private final boolean replaying;
    private final Effects effects;
    private final KeyAccess keys;
    private final CommandMeter meter;
    private final ArgumentCursor arguments = new ArgumentCursor();
    private @Nullable CompletableFuture<Consumer<Reply>> laterReply;
    private boolean closesSession;

    EngineCall(Engine engine, Session session, BatchKeys batchKeys, ReplyBuffer out, boolean replaying) {
        this.engine = engine;
        this.session = session;
        this.out = out;
        this.replaying = replaying;
        this.effects = new Effects(engine.journal().isLogging());
        this.keys = new KeyAccess(engine, session, batchKeys, effects, replaying);
        this.meter = new CommandMeter(engine.statistics());
    }

    /** Adapts the handler of one of the engine's own commands. */
    public static Handler handler(Consumer<EngineCall> handler) {
        return call -> handler.accept((EngineCall) call);
    }

    /** Runs a request and leaves exactly one reply, whatever its handler does. Returns whether it was logged. */
    boolean run(@Nullable Command command, Request request) {
        int replyStart = out.startReply(session.protocol());
        int database = session.database();
        try {
            if (command == null) {
                throw engine.catalog().commands().unknown(request);
            }
            invoke(command, request);
        } catch (Throwable failure) {
            fail(replyStart, request, failure);
        }
        boolean changed = effects.changeCount() > 0;
        if (changed && !engine.journal().record(database, request, effects)) {
            replaceReply(replyStart, "MISCONF The command left a value that cannot be logged; see the server's log");
        }
        effects.clear();
        keys.freeTemporaries();
        engine.keyspace().ledger().freeUnreferenced();
        return changed && engine.journal().isLogging();
    }

    /** A prefetcher's fault is no reason to fail a command. */
    void prefetch(Request request, LongSupplier loads) {
        try {
            keys.start(false, request);
            engine.lookahead().sink += loads.getAsLong();
        } catch (RuntimeException e) {
            LOG.error("The prefetcher of {} failed", request.word(0).quoted(), e);
        }
    }

    private void invoke(Command command, Request request) {
        command.checkArity(request);
        if (command.writes() && !replaying) {
            engine.journal().checkWritable();
            if (command.grows()) {
                engine.keyspace().ledger().checkRoom();
            }
        }
        meter.admit();
        command.checkIntegers(request);
        arguments.start(command, request);
        keys.start(command.writes(), request);
        command.handler().handle(this);
        if (!out.isComplete() && laterReply == null) {
            throw new IllegalStateException("the handler wrote no reply, or fewer than it announced");
        }
        keys.commit();
    }

    private void fail(int replyStart, Request request, Throwable failure) {
        effects.markFailed();
        keys.abort();
        if (failure instanceof CommandException error) {
            replaceReply(replyStart, error.getMessage());
            return;
        }
        LOG.error("The handler of {} failed", request.word(0).quoted(), failure);
        String code = failure instanceof OutOfMemoryError ? "OOM" : "ERR";
        replaceReply(replyStart, code + " the '" + arguments.command() + "' command failed: " + failure);
    }

    private void replaceReply(int replyStart, String error) {
        meter.fail(error);
        out.rewind(replyStart);
        out.error(error);
    }

    @Override
    public Arguments args() {
        return arguments;
    }

    @Override
    public KeyAccess keys() {
        return keys;
    }

    @Override
    public Reply reply() {
        return out;
    }

    @Override
    public SettingValues settings() {
        return engine.catalog().settings();
    }

    @Override
    public boolean isReplay() {
        return replaying;
    }

    @Override
    public long now() {
        effects.markUnrepeatable();
        return keys.now();
    }

    @Override
    public RandomGenerator random() {
        effects.markUnrepeatable();
        return engine.random();
    }

    @Override
    public void logAs(Object... words) {
        effects.logAs(words);
    }

    @Override
    public void logResult() {
        effects.markResultOnly();
    }

    public Engine engine() {
        return engine;
    }

    public Session session() {
        return session;
    }

    /** Changes the session's protocol, starting with this command's reply. */
    public void switchProtocol(int version) {
        session.setProtocol(version);
        out.startReply(version);
    }

    /** Records a change to whole databases, so that the command is logged. */
    public void databaseChanged(long keyCount) {
        effects.databaseChanged(keyCount);
    }

    /**
     * Replies {@code OK} once work on another thread is done, or with its error. The session waits, and others go on.
     */
    public void replyWhenDone(CompletableFuture<?> work) {
        if (work.isDone() && !work.isCompletedExceptionally()) {
            out.ok();
        } else {
            laterReply = work.handle((result, failure) -> failure == null ? Reply::ok : errorReply(failure));
        }
    }

    private static Consumer<Reply> errorReply(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        String message = cause instanceof CommandException error ? error.getMessage() : "ERR " + cause;
        return reply -> reply.error(message);
    }

    /** Ends the session after this command's reply. */
    public void closeSession() {
        closesSession = true;
    }

    CommandMeter meter() {
        return meter;
    }

    boolean endsBatch() {
        return closesSession || laterReply != null;
    }

    @Nullable
    CompletableFuture<Consumer<Reply>> laterReply() {
        return laterReply;
    }

    boolean closesSession() {
        return closesSession;
    }
}
