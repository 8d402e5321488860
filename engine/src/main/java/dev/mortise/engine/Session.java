package dev.mortise.engine;

import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.CommandTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's state, and its way into the engine. */
public final class Session {

    /** A batch stops once its replies are this large, so that they are sent while they are in the cache. */
    private static final int MAX_BATCH_OUTPUT = 256 * 1024;

    private final Engine engine;
    private final long id;
    private int database;
    private int protocol = 2;
    private final Map<String, String> attributes = new HashMap<>();

    Session(Engine engine, long id) {
        this.engine = engine;
        this.id = id;
    }

    public Outcome execute(Request request, ReplyBuffer out) {
        return execute(new Batch(this).fill(List.of(request)), out);
    }

    /**
     * Runs a batch's requests in order under one hold of the lock, and appends their replies. It runs at least one. The caller
     * passes the batch in again, after it has dealt with the outcome, until it is done.
     */
    public Outcome execute(Batch batch, ReplyBuffer out) {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot run commands in its own engine");
        }
        engine.lock().lock();
        try {
            if (engine.isClosed()) {
                throw new IllegalStateException("Mortise is closed");
            }
            if (batch.keyCount() > 1 && batch.keys().needsLookahead()) {
                engine.lookAhead(List.of(batch));
            }
            return run(batch, out);
        } finally {
            engine.lock().unlock();
        }
    }

    private Outcome run(Batch batch, ReplyBuffer out) {
        EngineCall call = new EngineCall(engine, this, batch.keys(), out, false);
        Outcome.Span writeReplies = null;
        int outputLimit = out.position() + MAX_BATCH_OUTPUT;
        do {
            int start = out.position();
            if (batch.runNext(call)) {
                writeReplies = withReply(writeReplies, start, out.position());
            }
        } while (!batch.isDone() && out.position() < outputLimit && !call.endsBatch());
        call.meter().stop();
        return new Outcome(engine.journal().position(), writeReplies, call.laterReply(), call.closesSession());
    }

    private static Outcome.@Nullable Span withReply(Outcome.@Nullable Span spans, int start, int end) {
        if (start == end) {
            return spans;
        }
        return spans != null && spans.end() == start
                ? new Outcome.Span(spans.start(), end, spans.replyCount() + 1, spans.previous())
                : new Outcome.Span(start, end, 1, spans);
    }

    CommandTable commandTable() {
        return engine.catalog().commands();
    }

    public long id() {
        return id;
    }

    public int database() {
        return database;
    }

    public void select(int number) {
        database = number;
    }

    public int protocol() {
        return protocol;
    }

    public void setProtocol(int version) {
        protocol = version;
    }

    /** What the client has said of itself: its {@code name}, {@code lib-name} and {@code lib-ver}. */
    public Map<String, String> attributes() {
        return attributes;
    }
}
