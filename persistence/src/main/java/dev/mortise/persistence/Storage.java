package dev.mortise.persistence;

import static java.util.Objects.requireNonNull;

import dev.mortise.engine.Engine;
import dev.mortise.engine.keyspace.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** An open data directory: its lock, its dump and its log. Only one thread at a time may save or rewrite. */
final class Storage implements Closeable {
    private final Engine engine;
    private final PersistenceSettings settings;
    private final DirectoryLock lock;
    private final LogDirectory logDirectory;
    private final DumpFile dump;
    private final @Nullable AppendLog log;
    private volatile long closedLogSize;
    private volatile long logSizeAfterRewrite;

    /** Locks the directory and loads its data into the engine. */
    static Storage open(Engine engine, PersistenceSettings settings) throws IOException {
        Path directory = settings.directory.get();
        if (!Files.isDirectory(directory)) {
            throw new StorageException("the directory " + directory + " does not exist");
        }
        DirectoryLock lock = DirectoryLock.acquire(directory);
        try {
            return new Storage(engine, settings, lock);
        } catch (IOException | RuntimeException | Error e) {
            lock.close();
            throw e;
        }
    }

    private Storage(Engine engine, PersistenceSettings settings, DirectoryLock lock) throws IOException {
        this.engine = engine;
        this.settings = settings;
        this.lock = lock;
        Path directory = settings.directory.get();
        logDirectory = new LogDirectory(directory);
        dump = new DumpFile(
                directory.resolve(settings.dumpName.get()), settings.logEnabled.get() ? logDirectory : null);
        Recovery recovery = new Recovery(engine, dump, logDirectory);
        if (settings.logEnabled.get()) {
            LogFile file = recovery.recoverWithLog(() -> writeBase(engine.beginSnapshot(), () -> false));
            log = new AppendLog(file, engine.lock(), settings.fsyncPolicy);
            engine.journal().attach(log);
            // As in Redis, a long log counts as grown, so that restarts do not put its rewrite off for ever.
            logSizeAfterRewrite = logDirectory
                    .pathOf(logDirectory.manifest().parts().get(0))
                    .toFile()
                    .length();
            closedLogSize = logDirectory.closedSize();
        } else {
            recovery.recoverWithoutLog();
            log = null;
        }
    }

    /** Null under {@code appendonly no}. */
    @Nullable
    AppendLog log() {
        return log;
    }

    /** Writes the dump, and closes the snapshot. */
    void save(Snapshot snapshot, BooleanSupplier cancelled) throws IOException {
        try (snapshot) {
            dump.write(out -> new SnapshotWriter(snapshot, engine.catalog().settings(), cancelled)
                    .writeRdb(out, engine.clock().instant()));
        }
    }

    /** Replaces the log's files by a base as of now and the commands after it. */
    void rewriteLog(BooleanSupplier cancelled) throws IOException {
        AppendLog running = requireNonNull(log);
        // A log that waits for its rewrite writes nothing, so one attempt's empty file serves the next.
        boolean reuses = running.needsRewrite() && Files.size(logDirectory.lastIncrement()) == 0;
        LogFile next = reuses ? new LogFile(logDirectory.lastIncrement()) : logDirectory.addIncrement();
        Snapshot snapshot;
        try {
            snapshot = running.switchTo(next, engine::beginSnapshot);
        } catch (RuntimeException | Error e) {
            next.close();
            throw e;
        }
        closedLogSize = logDirectory.closedSize();
        writeBase(snapshot, cancelled);
        running.baseReplaced();
        closedLogSize = logDirectory.closedSize();
        logSizeAfterRewrite = logSize();
    }

    private void writeBase(Snapshot snapshot, BooleanSupplier cancelled) throws IOException {
        try (snapshot) {
            SnapshotWriter writer =
                    new SnapshotWriter(snapshot, engine.catalog().settings(), cancelled);
            boolean rdb = settings.rdbBase.get();
            logDirectory.replaceBase(
                    rdb, rdb ? out -> writer.writeRdb(out, engine.clock().instant()) : writer::writeCommands);
        }
    }

    long logSize() {
        return log == null ? 0 : closedLogSize + log.fileSize();
    }

    long logSizeAfterRewrite() {
        return logSizeAfterRewrite;
    }

    boolean isRewriteDue() {
        int percentage = settings.rewritePercentage.get();
        boolean grown = percentage > 0
                && logSize() > settings.rewriteMinSize.get()
                && logSize() >= logSizeAfterRewrite * (1 + percentage / 100.0);
        return log != null && (grown || isLogBroken());
    }

    boolean isLogBroken() {
        return log != null && log.needsRewrite();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (log != null) {
                log.close();
            }
        }
    }
}
