package dev.mortise.persistence;

import dev.mortise.engine.Engine;
import dev.mortise.engine.Journal;
import dev.mortise.engine.keyspace.Snapshot;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The log over its life: started, rewritten, stopped. One thread at a time does those; any may ask about it. */
final class Log {
    private final Engine engine;
    private final PersistenceSettings settings;
    private final LogDirectory directory;
    private final DumpFile dump;

    private volatile @Nullable AppendLog end;

    /** Whether a start would read what is appended. */
    private volatile boolean listed;

    /** What {@link Journal#moduleCommandCount} was at the last cut, and at that of the present base. */
    private long moduleCommandsAtCut;

    private volatile long moduleCommandsAtBase;
    private boolean withholdsModuleCommands;
    private volatile long closedSize;
    private volatile long sizeAfterRewrite;

    Log(Engine engine, PersistenceSettings settings, LogDirectory directory, DumpFile dump) {
        this.engine = engine;
        this.settings = settings;
        this.directory = directory;
        this.dump = dump;
    }

    /** Null while no writes are logged. */
    @Nullable
    AppendLog end() {
        return end;
    }

    /** Goes on in the log that has been loaded. */
    void resume() throws IOException {
        dump.record();
        LogFile file = directory.resume();
        engine.lock().run(() -> attach(file));
        listed = true;
        // As in Redis, a long log counts as grown, so that restarts do not put its rewrite off for ever.
        sizeAfterRewrite = directory.baseSize();
        closedSize = directory.closedSize();
    }

    /** Replaces the log's files by a base as of now and the commands after it, or starts a log in that form. */
    void rewrite(Progress progress) throws IOException {
        AppendLog running = end;
        if (running == null) {
            start(progress);
        } else {
            // A log that waits for its rewrite writes nothing, so one attempt's empty file serves the next.
            LogFile next = running.needsRewrite() ? directory.emptyIncrement() : directory.addIncrement();
            try (Snapshot snapshot = cutInto(next, () -> running.switchTo(next, this::cut))) {
                closedSize = directory.closedSize();
                writeBase(snapshot, progress);
            }
            running.baseReplaced();
        }
        closedSize = directory.closedSize();
        sizeAfterRewrite = size();
    }

    private void start(Progress progress) throws IOException {
        LogFile file = directory.begin();
        Supplier<Snapshot> cut = () -> {
            Snapshot snapshot = cut();
            attach(file);
            return snapshot;
        };
        try (Snapshot snapshot = cutInto(file, () -> engine.lock().call(cut))) {
            dump.record();
            writeBase(snapshot, progress);
            listed = true;
        } finally {
            if (!listed) {
                engine.lock().run(this::detach);
                close();
            }
        }
    }

    private Snapshot cut() {
        moduleCommandsAtCut = engine.journal().moduleCommandCount();
        withholdsModuleCommands = engine.journal().isWithholding();
        return engine.beginSnapshot();
    }

    private static Snapshot cutInto(LogFile file, Supplier<Snapshot> cut) throws IOException {
        try {
            return cut.get();
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    private void attach(LogFile file) {
        AppendLog started = new AppendLog(file, engine.journal().position(), engine.lock(), settings.fsyncPolicy);
        engine.journal().attach(started);
        end = started;
    }

    private void writeBase(Snapshot snapshot, Progress progress) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(snapshot, engine, progress);
        boolean rdb = settings.rdbBase.get();
        try {
            directory.replaceBase(
                    rdb, rdb ? writer::writeRdb : out -> writer.writeCommands(out, !withholdsModuleCommands));
            moduleCommandsAtBase = moduleCommandsAtCut;
        } finally {
            if (writer.hasWrittenModuleCommands()) {
                engine.lock().run(engine.journal()::noteModuleCommand);
            }
        }
    }

    /** Whether a replay needs the modules at their present versions. Call it under the engine's lock. */
    boolean dependsOnModules() {
        return end != null && engine.journal().moduleCommandCount() > moduleCommandsAtBase;
    }

    /** Call it before a dump is replaced. */
    void noteSyncedLength() throws IOException {
        AppendLog running = end;
        if (running != null && listed) {
            directory.noteSyncedLength(running.syncedFileSize());
        }
    }

    /** Call it under the engine's lock. */
    void detach() {
        engine.journal().detach();
        listed = false;
    }

    /** Writes what is left. The log must be detached, or no command may run any more. */
    void close() {
        AppendLog running = end;
        if (running != null) {
            running.close();
            end = null;
        }
    }

    /** Deletes the files, once a dump has all that they hold. */
    void remove() throws IOException {
        directory.remove(dump::forgetRecord);
    }

    /** Whether {@code appendonly} is off, and a start would still find a log. */
    boolean isUnwanted() {
        return !settings.logEnabled.get() && directory.hasLog();
    }

    /** Whether {@code appendonly} is on, and only a rewrite can make the log whole. */
    boolean isLacking() {
        AppendLog running = end;
        return settings.logEnabled.get() && (running == null || !listed || running.needsRewrite());
    }

    boolean hasOutgrownItsBase() {
        int percentage = settings.rewritePercentage.get();
        return settings.logEnabled.get()
                && percentage > 0
                && size() > settings.rewriteMinSize.get()
                && size() >= sizeAfterRewrite * (1 + percentage / 100.0);
    }

    /** Whether a start after a power cut would find the commands up to a position. */
    boolean isSynced(long position) {
        AppendLog running = end;
        return running != null && listed && running.isSynced(position);
    }

    /** Why the wanted log cannot be written, or null. */
    @Nullable
    String failure() {
        AppendLog running = end;
        String failure = running == null ? null : running.failure();
        return failure != null && settings.logEnabled.get() ? failure : null;
    }

    long size() {
        AppendLog running = end;
        return running == null ? 0 : closedSize + running.fileSize();
    }

    long sizeAfterRewrite() {
        return sizeAfterRewrite;
    }
}
