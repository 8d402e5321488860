package dev.mortise.replication;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.ChangeLog;
import dev.mortise.resp.RespWriter;

/**
 * The changes as replicas get them. A primary's come from its journal. A replica passes on its primary's, byte for byte, so offsets mean the
 * same along a chain. It is kept only once there has been a replica or a primary.
 */
final class ChangeStream implements ChangeLog {
    private static final int NO_DATABASE = -1;
    private static final int MAX_PENDING_BYTES = 64 * 1024;

    final History history = new History();

    private final Backlog backlog = new Backlog();
    private final RespWriter pending = new RespWriter();
    private final Runnable onNews;
    private final Runnable onGrowth;
    private boolean kept;
    private int database = NO_DATABASE;
    private long lastChangeEnd;

    /** {@code onNews} runs after each whole unit, and {@code onGrowth} when the backlog may need trimming. */
    ChangeStream(Runnable onNews, Runnable onGrowth) {
        this.onNews = onNews;
        this.onGrowth = onGrowth;
    }

    boolean isKept() {
        return kept;
    }

    /** Starts a history, of which it has nothing before the offset. */
    void restart(String id, long offset) {
        history.restart(id);
        pending.clear();
        backlog.restartAt(offset);
        lastChangeEnd = offset;
        database = NO_DATABASE;
        kept = true;
    }

    /** Says that the data changes in ways that the stream does not have. */
    void abandon() {
        restart(History.randomId(), offset());
        kept = false;
    }

    long offset() {
        return backlog.end() + pending.position();
    }

    /** The offset that a replica must reach to have every write so far. */
    long lastChangeEnd() {
        return lastChangeEnd;
    }

    /** Returns the database that the last change was in. The next will name its own, for a reader that starts here. */
    int forgetDatabase() {
        int last = Math.max(0, database);
        database = NO_DATABASE;
        return last;
    }

    @Override
    public void append(int number, Request command) {
        if (number != database) {
            appendRaw(Request.of("SELECT", number));
            database = number;
        }
        appendRaw(command);
    }

    /** Adds a command that needs no {@code SELECT} ahead of it. */
    void appendRaw(Request command) {
        pending.request(command);
        if (pending.position() >= MAX_PENDING_BYTES) {
            backlog();
            onGrowth.run();
        }
    }

    @Override
    public void endUnit() {
        lastChangeEnd = offset();
        onNews.run();
    }

    /** Adds a command that is about the link, and that nobody waits for. */
    void signal(Object... words) {
        appendRaw(Request.of(words));
        onNews.run();
    }

    /** With all that has been appended. */
    Backlog backlog() {
        backlog.append(pending.array(), pending.position());
        pending.clear();
        return backlog;
    }
}
