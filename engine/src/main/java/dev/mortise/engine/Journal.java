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

    private record Entry(int database, Request command) {}

    private final Keyspace keyspace;
    private final ValueDumper dumper;
    private final Statistics statistics;
    private @Nullable ChangeLog log;
    private Supplier<@Nullable String> writeGuard = () -> null;
    private @Nullable String outOfStep;
    private long changeCount;

    Journal(Keyspace keyspace, ValueDumper dumper, Statistics statistics) {
        this.keyspace = keyspace;
        this.dumper = dumper;
        this.statistics = statistics;
    }

    public void attach(ChangeLog changeLog) {
        log = changeLog;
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

    boolean isLogging() {
        return log != null;
    }

    long position() {
        return log == null ? 0 : log.position();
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

    /** Removes an expired key, and logs that ahead of any command that is running. */
    void expire(int number, RedisObject object, int hash) {
        if (log != null) {
            log.append(number, Request.of("DEL", object.key()));
            log.endUnit();
        }
        keyspace.database(number).remove(object, hash);
        statistics.expiredKeys++;
        changeCount++;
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

    private static void append(
            ChangeLog log,
            int database,
            Request request,
            @Nullable List<Request> replacements,
            @Nullable List<Entry> state) {
        if (state != null) {
            state.forEach(entry -> log.append(entry.database(), entry.command()));
        } else if (replacements != null) {
            replacements.forEach(replacement -> log.append(database, replacement));
        } else {
            log.append(database, request);
        }
        log.endUnit();
    }

    /** The commands that give the changed keys their present values, each of which is seen to load. */
    private List<Entry> describeState(Effects effects) {
        List<Entry> entries = new ArrayList<>();
        for (Effects.ChangedKey changed : new LinkedHashSet<>(effects.changedKeys())) {
            RedisObject object =
                    keyspace.database(changed.database()).find(changed.key(), Database.hash(changed.key()));
            entries.add(new Entry(
                    changed.database(), object == null ? Request.of("DEL", changed.key()) : restore(changed, object)));
        }
        return entries;
    }

    private Request restore(Effects.ChangedKey changed, RedisObject object) {
        byte[] payload = dumper.dump(keyspace.database(changed.database()).value(object));
        ValueLedger.free(dumper.restore(Bytes.wrap(payload)));
        long deadline = object.hasDeadline() ? Math.max(1, object.deadline()) : 0;
        return Request.of("RESTORE", changed.key(), deadline, payload, "REPLACE", "ABSTTL");
    }
}
