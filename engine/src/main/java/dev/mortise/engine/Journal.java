package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the log in step with memory, and says when writes must be refused. Guarded by the engine's lock. */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private static final Request MULTI = Request.of("MULTI");
    private static final Request EXEC = Request.of("EXEC");
    private static final int NOTHING_LOGGED = -1;

    private record Entry(int database, Request command) {}

    private final Keyspace keyspace;
    private final ValueDumper dumper;

    private @Nullable ChangeLog log;
    private Supplier<@Nullable String> writeGuard = () -> null;
    private @Nullable String outOfStep;
    private long changeCount;
    private long lastPosition;
    private boolean inTransaction;

    /** The database of the open transaction's last command, once it has logged one. */
    private int transactionDatabase = NOTHING_LOGGED;

    Journal(Keyspace keyspace, ValueDumper dumper) {
        this.keyspace = keyspace;
        this.dumper = dumper;
    }

    /** Call it between batches. The log's positions must go on from {@link #position}. */
    public void attach(ChangeLog changeLog) {
        log = changeLog;
    }

    /** Call it outside a transaction. */
    public void detach() {
        lastPosition = position();
        log = null;
    }

    /** Sets what is asked before each write. It gives the error to refuse the write with, or null. */
    public void guardWrites(Supplier<@Nullable String> guard) {
        writeGuard = guard;
    }

    /** How many changes there have been since the start. */
    public long changeCount() {
        return changeCount;
    }

    /** Whether a command has left a value that cannot be saved and loaded. */
    public boolean isOutOfStep() {
        return outOfStep != null;
    }

    /** Whether {@code EXEC} is running, so that the keys are in a state that nobody may see. */
    public boolean isInTransaction() {
        return inTransaction;
    }

    boolean isLogging() {
        return log != null;
    }

    public long position() {
        return log == null ? lastPosition : log.position();
    }

    void checkWritable() {
        String refusal = outOfStep == null ? writeGuard.get() : outOfStep;
        if (refusal != null) {
            throw new CommandException(refusal);
        }
    }

    /** Refuses a snapshot that would replace good files with a state that could not be logged. */
    void checkInStep() {
        if (outOfStep != null) {
            throw new CommandException(outOfStep);
        }
    }

    /** Logs what the passing of time has changed, ahead of any command that is running. */
    void recordExpiry(int database, Object... words) {
        if (log != null) {
            append(log, database, Request.of(words));
            endUnit(log);
        }
        changeCount++;
    }

    /** Makes all that the action logs one unit, between {@code MULTI} and {@code EXEC} so that Redis replays it as one too. */
    void asTransaction(Runnable action) {
        inTransaction = true;
        try {
            action.run();
        } finally {
            inTransaction = false;
            if (log != null && transactionDatabase != NOTHING_LOGGED) {
                log.append(transactionDatabase, EXEC);
                log.endUnit();
                transactionDatabase = NOTHING_LOGGED;
            }
        }
    }

    private void append(ChangeLog target, int database, Request command) {
        if (inTransaction) {
            if (transactionDatabase == NOTHING_LOGGED) {
                target.append(database, MULTI);
            }
            transactionDatabase = database;
        }
        target.append(database, command);
    }

    private void endUnit(ChangeLog target) {
        if (!inTransaction) {
            target.endUnit();
        }
    }

    /**
     * Logs what a command changed.
     *
     * @return false if that was not possible. Writes are then refused until a restart
     */
    boolean record(int database, Request request, Effects effects) {
        changeCount += effects.changeCount();
        try {
            List<Entry> state = effects.needsStateLogged() ? describeState(effects) : null;
            if (log != null) {
                append(log, database, request, effects.replacements(), state);
            }
            return true;
        } catch (RuntimeException | Error e) {
            LOG.error(
                    "What {} left in memory cannot be logged. Writes stop until a restart.",
                    request.word(0).quoted(),
                    e);
            outOfStep = "MISCONF Writes are stopped, as a command left a value that cannot be logged (" + e
                    + "). A restart returns to what is on disk.";
            return false;
        }
    }

    private void append(
            ChangeLog target,
            int database,
            Request request,
            @Nullable List<Request> replacements,
            @Nullable List<Entry> state) {
        if (state != null) {
            state.forEach(entry -> append(target, entry.database(), entry.command()));
        } else if (replacements != null) {
            replacements.forEach(replacement -> append(target, database, replacement));
        } else {
            append(target, database, request);
        }
        endUnit(target);
    }

    /** The commands that give the changed keys their present values, each of which is seen to load. */
    private List<Entry> describeState(Effects effects) {
        List<Entry> entries = new ArrayList<>();
        for (DatabaseKey changed : new LinkedHashSet<>(effects.changedKeys())) {
            RedisObject object =
                    keyspace.database(changed.database()).find(changed.key(), Database.hash(changed.key()));
            entries.add(new Entry(
                    changed.database(), object == null ? Request.of("DEL", changed.key()) : restore(changed, object)));
        }
        return entries;
    }

    private Request restore(DatabaseKey changed, RedisObject object) {
        byte[] payload = dumper.dump(keyspace.database(changed.database()).value(object));
        ValueLedger.free(dumper.restore(Bytes.wrap(payload)));
        long deadline = object.hasDeadline() ? Math.max(1, object.deadline()) : 0;
        return Request.of("RESTORE", changed.key(), deadline, payload, "REPLACE", "ABSTTL");
    }
}
