package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the log and the replicas in step with memory, and says when writes must be refused. Guarded by the engine's lock. */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private record Entry(int database, Request command) {}

    private final Catalog catalog;
    private final Keyspace keyspace;
    private final ModuleStates states;
    private final ModuleMarks marks;
    private final ValueDumper dumper;

    private ChangeLog.@Nullable Durable file;
    private @Nullable ChangeLog replicas;

    /** Both of those. */
    private @Nullable ChangeLog log;

    private Supplier<@Nullable String> writeGuard = () -> null;
    private @Nullable String roleRefusal;
    private @Nullable String outOfStep;
    private long changeCount;
    private long lastPosition;
    private boolean inTransaction;
    private boolean abandoned;
    private long moduleCommandCount;
    private Set<String> withheldModules = Set.of();

    private final PendingUnit unit = new PendingUnit();

    Journal(Catalog catalog, Keyspace keyspace, ModuleStates states, ValueDumper dumper) {
        this.catalog = catalog;
        this.states = states;
        this.marks = new ModuleMarks(catalog);
        this.keyspace = keyspace;
        this.dumper = dumper;
    }

    /** Call it between batches. The log's positions must go on from {@link #position}. */
    public void attach(ChangeLog.Durable changeLog) {
        file = changeLog;
        log = ChangeLog.both(file, replicas);
        marks.reset();
    }

    /** Call it outside a transaction. */
    public void detach() {
        lastPosition = position();
        file = null;
        log = replicas;
    }

    /** Passes the changes from now on to a stream for replicas, or to none. A running transaction is split here. */
    public void replicateTo(@Nullable ChangeLog stream) {
        if (inTransaction) {
            endTransaction();
            beginTransaction();
        }
        replicas = stream;
        log = ChangeLog.both(file, replicas);
        marks.reset();
    }

    /** Sends the replicas a command that changes no data. */
    public void relay(int database, Object... words) {
        if (replicas != null && inTransaction) {
            unit.relay(database, Request.of(words));
        } else if (replicas != null) {
            replicas.append(database, Request.of(words));
            replicas.endUnit();
        }
    }

    /** Sets the error, if any, with which the server's role refuses all writes but its primary's. */
    public void refuseWritesByRole(@Nullable String refusal) {
        roleRefusal = refusal;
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

    /** Grows whenever the log comes to depend on the version of a module. */
    public long moduleCommandCount() {
        return moduleCommandCount;
    }

    public void noteModuleCommand() {
        moduleCommandCount++;
    }

    /** Has the commands of these modules logged by their results, so that a rewrite leaves none of them. */
    public void withhold(Set<String> modules) {
        withheldModules = modules;
    }

    /** The marks have the modules' settings. */
    public void settingsChanged() {
        marks.reset();
    }

    public boolean isWithholding() {
        return !withheldModules.isEmpty();
    }

    /** For data that has taken the place of all that there was. */
    void recordReplacement(long keyCount) {
        changeCount += Math.max(1, keyCount);
        outOfStep = null;
    }

    /** The files have the values in their old form, which the version after this one may not read. */
    void recordConversion(int valueCount) {
        changeCount += valueCount;
        moduleCommandCount += valueCount;
        marks.reset();
    }

    /** Whether a transaction is running, so that the keys are in a state that nobody may see. */
    public boolean isInTransaction() {
        return inTransaction;
    }

    boolean isLogging() {
        return log != null;
    }

    public long position() {
        return file == null ? lastPosition : file.position() + unit.changeCount();
    }

    boolean hasFile() {
        return file != null;
    }

    /** Of the commands of the running transaction. */
    long unloggedBytes() {
        return unit.bytes();
    }

    boolean isWritable() {
        return roleRefusal == null && outOfStep == null && writeGuard.get() == null;
    }

    void checkWritable() {
        if (roleRefusal != null) {
            throw new CommandException(roleRefusal);
        }
        checkStorable();
    }

    void checkStorable() {
        String refusal = outOfStep == null ? writeGuard.get() : outOfStep;
        if (refusal != null) {
            throw new CommandException(refusal);
        }
    }

    /** Refuses a snapshot that would replace good files with a state that could not be logged. */
    void beforeSnapshot() {
        marks.reset();
        if (outOfStep != null) {
            throw new CommandException(outOfStep);
        }
    }

    /** Logs what the passing of time has changed, ahead of any command that is running. */
    void recordExpiry(int database, Object... words) {
        if (log != null) {
            Request request = Request.of(words);
            appendMarked(log, database, moduleCommand(request), request);
            endUnit(log);
        }
        changeCount++;
    }

    /** As {@link #recordExpiry}, by the key's value. */
    void recordValue(int database, Bytes key) {
        if (log != null) {
            append(log, database, describe(new DatabaseKey(database, key)));
            endUnit(log);
        }
        changeCount++;
    }

    /** Makes all that is logged until {@link #endTransaction} one unit. Returns false inside another, which then takes it all.
     */
    boolean beginTransaction() {
        boolean begins = !inTransaction;
        inTransaction = true;
        return begins;
    }

    void endTransaction() {
        inTransaction = false;
        try {
            if (!abandoned) {
                unit.writeTo(file, false);
                unit.writeTo(replicas, true);
            }
        } catch (RuntimeException | Error e) {
            stopWrites("a transaction could not be logged (" + e + ")");
            throw e;
        } finally {
            unit.clear();
            abandoned = false;
        }
    }

    /** Keeps what the running transaction has changed out of every file. */
    void abandonTransaction() {
        abandoned = true;
        stopWrites("a script was ended halfway");
    }

    /** Throws if the running transaction will never be logged. */
    void checkNotAbandoned() {
        if (abandoned) {
            checkStorable();
        }
    }

    private void stopWrites(String reason) {
        outOfStep = "MISCONF Writes are stopped, as " + reason + ". A restart returns to what is on disk.";
    }

    private void appendMarked(ChangeLog target, int database, @Nullable Command command, Request request) {
        Request mark = marks.ahead(command);
        if (mark != null) {
            noteModuleCommand();
            append(target, database, mark);
        }
        append(target, database, request);
    }

    private @Nullable Command moduleCommand(Request request) {
        return catalog.modules().isEmpty() ? null : catalog.commands().find(request);
    }

    private boolean isWithheld(Command command, @Nullable List<Request> replacements) {
        return (replacements == null
                        ? Stream.of(command)
                        : replacements.stream().map(this::moduleCommand).filter(Objects::nonNull))
                .anyMatch(logged ->
                        withheldModules.contains(logged.documentation().module()));
    }

    private void append(ChangeLog target, int database, Request command) {
        (inTransaction ? unit : target).append(database, command);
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
    boolean record(int database, Command command, Request request, Effects effects) {
        changeCount += effects.changeCount();
        try {
            if (isWithholding() && isWithheld(command, effects.replacements())) {
                effects.markResultOnly();
            }
            List<Entry> state = effects.needsStateLogged() ? describeState(database, effects) : null;
            if (log != null) {
                append(log, database, command, request, effects.replacements(), state);
            }
            return true;
        } catch (RuntimeException | Error e) {
            LOG.error(
                    "What {} left in memory cannot be logged. Writes stop until a restart.",
                    request.word(0).quoted(),
                    e);
            stopWrites("a command left a value that cannot be logged (" + e + ")");
            return false;
        }
    }

    private void append(
            ChangeLog target,
            int database,
            Command command,
            Request request,
            @Nullable List<Request> replacements,
            @Nullable List<Entry> state) {
        if (state != null) {
            state.forEach(entry -> append(target, entry.database(), entry.command()));
        } else if (replacements != null) {
            replacements.forEach(
                    replacement -> appendMarked(target, database, moduleCommand(replacement), replacement));
        } else {
            appendMarked(target, database, command, request);
        }
        endUnit(target);
    }

    /** The commands that give the changed keys their present values, each of which is seen to load. */
    private List<Entry> describeState(int database, Effects effects) {
        List<Entry> entries = new ArrayList<>();
        effects.changedStates()
                .forEach(type -> entries.add(new Entry(database, ModuleStates.command(states.save(type)))));
        for (DatabaseKey changed : new LinkedHashSet<>(effects.changedKeys())) {
            entries.add(new Entry(changed.database(), describe(changed)));
        }
        return entries;
    }

    private Request describe(DatabaseKey changed) {
        RedisObject object = keyspace.database(changed.database()).find(changed.key(), Database.hash(changed.key()));
        if (object == null) {
            return Request.of("DEL", changed.key());
        }
        byte[] payload = dumper.dump(keyspace.database(changed.database()).value(object));
        ValueLedger.free(dumper.restore(Bytes.wrap(payload)));
        long deadline = object.hasDeadline() ? Math.max(1, object.deadline()) : 0;
        return Request.of("RESTORE", changed.key(), deadline, payload, "REPLACE", "ABSTTL");
    }
}
