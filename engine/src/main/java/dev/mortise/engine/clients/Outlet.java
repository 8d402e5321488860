package dev.mortise.engine.clients;

import dev.mortise.api.Bytes;
import java.util.concurrent.CompletableFuture;

/** A link that can carry other bytes than replies, as a replica's does. Any thread may use it. */
public interface Outlet extends Link {
    /** Copies the bytes, and sends them after the replies so far. The result is whether the socket took them. */
    CompletableFuture<Boolean> send(Bytes bytes);

    /** Runs a task on the link's thread, once that has served the requests at hand. */
    void execute(Runnable task);

    /** Serves the other links of its thread for a moment, from inside one of this link's commands. */
    void serveOthers();
}
