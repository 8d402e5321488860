package dev.mortise.engine;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way into a session of its own process, a command at a time. It keeps all that a batch would set up anew, which costs
 * more than a simple command does.
 */
public final class Caller {
    private final Session session;
    private final Engine engine;
    private final Transaction transaction;
    private final ObjectReplies replies = new ObjectReplies();
    private EngineCall call;
    private boolean held;

    public Caller(Session session) {
        this.session = session;
        this.engine = session.engine();
        this.transaction = new Transaction(session);
        this.call = newCall();
    }

    private EngineCall newCall() {
        return new EngineCall(engine, session, transaction, new BatchKeys(), replies, EngineCall.Mode.CLIENT);
    }

    /** Runs a command, unless it {@link #wasHeld}. */
    public Outcome execute(Request request) {
        enter();
        try {
            Command command = engine.catalog().commands().find(request);
            CompletableFuture<LateReply> hold = engine.holds().awaitedBy(command, transaction, replies);
            held = hold != null;
            if (held) {
                return new Outcome(0, null, hold, false);
            }
            call.meter().beginAlone(command);
            boolean logged = call.run(command, request);
            call.meter().end();
            call.meter().stop();
            return finish(logged);
        } finally {
            engine.lock().unlock();
        }
    }

    /** Runs a function of the host as a command would. */
    public Outcome execute(Task task, boolean writes) {
        enter();
        try {
            CompletableFuture<LateReply> hold = writes
                    ? engine.holds().awaitedBy(EngineCall.WRITING_TASK, new Transaction(session), replies)
                    : null;
            held = hold != null;
            return held ? new Outcome(0, null, hold, false) : finish(call.runTask(writes, task));
        } finally {
            engine.lock().unlock();
        }
    }

    private void enter() {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot be a client of its own engine; use Call.invoke");
        }
        engine.lock().lockAsVisitor();
        if (engine.isClosed() || session.isClosed()) {
            engine.lock().unlock();
            session.checkEngineOpen();
            throw new IllegalStateException("this client is closed");
        }
        replies.clear();
        call.keys().time.refresh();
    }

    private Outcome finish(boolean logged) {
        engine.waiters().serve();
        Outcome outcome = new Outcome(
                engine.journal().position(),
                logged ? new Outcome.Span(0, 0, 1, null) : null,
                call.laterReply(),
                call.closesSession());
        if (call.endsBatch()) {
            call = newCall();
        } else {
            call.forgetRequest();
        }
        return outcome;
    }

    /** Whether the last command has to come again, after its outcome's later reply. */
    public boolean wasHeld() {
        return held;
    }

    /** Returns the last command's reply, once. */
    public @Nullable Object takeReply() {
        Object reply = replies.result();
        replies.clear();
        return reply;
    }
}
