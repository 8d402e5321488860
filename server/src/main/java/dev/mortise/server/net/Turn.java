package dev.mortise.server.net;

import dev.mortise.engine.Batch;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.resp.RespWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The work that waits until an event loop has read from every ready connection. Their keys are then looked up together, one
 * write of the log serves them all, and a client with many connections is woken once for its replies.
 */
final class Turn {
    /** Enough to overlap the cache misses, and few enough that the records are still cached when their commands run. */
    private static final int KEYS_PER_LOOKAHEAD = 64;

    private final EventLoops.Loop eventLoop;
    private final Engine engine;
    private final Durability durability;
    private final SharedInput input = new SharedInput();
    private RespWriter scratch = RespWriter.forSockets();
    private final ArrayDeque<Connection> prepared = new ArrayDeque<>();
    private boolean finishing;
    private final ArrayDeque<Connection> toRun = new ArrayDeque<>();
    private final ArrayDeque<Outbox> toSend = new ArrayDeque<>();
    private final Runnable finish = this::finish;
    private boolean scheduled;

    Turn(EventLoops.Loop eventLoop, Engine engine, Durability durability) {
        this.eventLoop = eventLoop;
        this.engine = engine;
        this.durability = durability;
    }

    SharedInput input() {
        return input;
    }

    Durability durability() {
        return durability;
    }

    /** An empty writer. The loop's connections share it, so it stays in the cache. */
    RespWriter scratch() {
        scratch.clear();
        return scratch;
    }

    void runLater(Connection connection) {
        toRun.add(connection);
        schedule();
    }

    void sendLater(Outbox outbox) {
        toSend.add(outbox);
        schedule();
    }

    private void schedule() {
        if (!scheduled) {
            scheduled = true;
            eventLoop.execute(finish);
        }
    }

    /** Whether this is the end of the turn, and not the reading of sockets. Only here can a script {@link #serveOthers}. */
    boolean isFinishing() {
        return finishing;
    }

    /** Takes a whole turn from inside a command. */
    void serveOthers() {
        RespWriter inUse = scratch;
        scratch = RespWriter.forSockets();
        try {
            eventLoop.runOnce();
            runAndSend();
        } finally {
            scratch.clear();
            scratch = inUse;
        }
    }

    private void runAndSend() {
        while (!prepared.isEmpty() || !toRun.isEmpty()) {
            if (prepared.isEmpty()) {
                prepareGroup();
            }
            prepared.remove().run();
        }
        while (!toSend.isEmpty()) {
            toSend.remove().release();
        }
    }

    private void finish() {
        finishing = true;
        try {
            runAndSend();
        } finally {
            finishing = scheduled = false;
            if (!prepared.isEmpty() || !toRun.isEmpty() || !toSend.isEmpty()) {
                schedule();
            }
        }
    }

    private void prepareGroup() {
        List<Batch> batches = new ArrayList<>();
        int keyCount = 0;
        while (keyCount < KEYS_PER_LOOKAHEAD && !toRun.isEmpty()) {
            Connection connection = toRun.remove();
            Batch batch = connection.prepare();
            prepared.add(connection);
            batches.add(batch);
            keyCount += batch.keyCount();
        }
        if (keyCount > 1) {
            engine.lookAhead(batches);
        }
    }
}
