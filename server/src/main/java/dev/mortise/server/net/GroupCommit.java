package dev.mortise.server.net;

import dev.mortise.engine.Durability;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;

/** Makes one write of the log serve every connection that ran commands in a turn of the event loop. */
final class GroupCommit {
    private final Executor eventLoop;
    private final Durability durability;
    private final ArrayDeque<Outbox> waiting = new ArrayDeque<>();
    private final Runnable releaseAll = this::releaseAll;

    GroupCommit(Executor eventLoop, Durability durability) {
        this.eventLoop = eventLoop;
        this.durability = durability;
    }

    Durability durability() {
        return durability;
    }

    /** Has the outbox released once the loop has read from every ready connection. */
    void enqueue(Outbox outbox) {
        if (waiting.isEmpty()) {
            eventLoop.execute(releaseAll);
        }
        waiting.add(outbox);
    }

    /** The first release writes the log for all. */
    private void releaseAll() {
        while (!waiting.isEmpty()) {
            waiting.remove().release();
        }
    }
}
