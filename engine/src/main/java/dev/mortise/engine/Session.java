package dev.mortise.engine;

import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.keyspace.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's state, and its way into the engine. */
public final class Session {
    /** The most requests that are worth passing at once; more would only hold the lock longer. */
    public static final int MAX_BATCH = 128;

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

    /** Runs requests in order under one hold of the lock, and appends their replies. It runs at least one. */
    public Outcome execute(List<Request> requests, ReplyBuffer out) {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot run commands in its own engine");
        }
        @Nullable Command[] commands = new Command[requests.size()];
        int[] hashes = new int[commands.length];
        int keyCount = resolve(requests, commands, hashes);
        engine.lock().lock();
        try {
            if (engine.isClosed()) {
                throw new IllegalStateException("Mortise is closed");
            }
            if (keyCount > 1) {
                engine.prefetched += engine.keyspace().database(database).prefetch(hashes, keyCount);
            }
            return run(requests, commands, out);
        } finally {
            engine.lock().unlock();
        }
    }

    /** Finds each request's command and hashes its first key, which needs no lock. Returns the number of hashes. */
    private int resolve(List<Request> requests, @Nullable Command[] commands, int[] hashes) {
        CommandTable table = engine.catalog().commands();
        int keyCount = 0;
        for (int i = 0; i < commands.length; i++) {
            Request request = requests.get(i);
            Command command = table.find(request);
            commands[i] = command;
            int key = command == null || commands.length == 1 ? 0 : command.firstKey();
            if (key > 0 && key < request.size()) {
                hashes[keyCount++] = Database.hash(request.word(key));
            }
        }
        return keyCount;
    }

    private Outcome run(List<Request> requests, @Nullable Command[] commands, ReplyBuffer out) {
        EngineCall call = new EngineCall(engine, this, out, false);
        Outcome.Span writeReplies = null;
        int outputLimit = out.position() + MAX_BATCH_OUTPUT;
        int executed = 0;
        do {
            int start = out.position();
            if (call.run(commands[executed], requests.get(executed))) {
                writeReplies = withReply(writeReplies, start, out.position());
            }
            executed++;
        } while (executed < commands.length && out.position() < outputLimit && !call.endsBatch());
        return new Outcome(
                executed, engine.journal().position(), writeReplies, call.laterReply(), call.closesSession());
    }

    private static Outcome.@Nullable Span withReply(Outcome.@Nullable Span spans, int start, int end) {
        if (start == end) {
            return spans;
        }
        return spans != null && spans.end() == start
                ? new Outcome.Span(spans.start(), end, spans.replyCount() + 1, spans.previous())
                : new Outcome.Span(start, end, 1, spans);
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
