package dev.mortise.persistence;

import dev.mortise.engine.Engine;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.persistence.disk.StorageException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** An open data directory: its lock, its dump and its log. Only one thread at a time may save or rewrite. */
final class Storage implements Closeable {
    private final Engine engine;
    private final Closeable lock;
    private final LogDirectory logDirectory;
    private final DumpFile dump;
    private final Log log;

    /** Locks the directory and loads its data into the engine. */
    static Storage open(Engine engine, PersistenceSettings settings, DurableFiles files, FileLoader loader)
            throws IOException {
        Path directory = settings.directory.get();
        if (!files.disk().isDirectory(directory)) {
            throw new StorageException("the directory " + directory + " does not exist");
        }
        Storage storage = new Storage(engine, settings, files);
        try {
            new Recovery(files, storage.dump, storage.logDirectory)
                    .recover(loader, settings.logEnabled.get(), storage.log);
            return storage;
        } catch (IOException | RuntimeException | Error e) {
            storage.close();
            throw e;
        }
    }

    private Storage(Engine engine, PersistenceSettings settings, DurableFiles files) throws IOException {
        Path directory = settings.directory.get();
        this.engine = engine;
        this.lock = files.disk().lock(directory);
        this.logDirectory = LogDirectory.in(files, directory);
        this.dump = new DumpFile(files, directory.resolve(settings.dumpName.get()), logDirectory);
        this.log = new Log(engine, settings, logDirectory, dump);
    }

    Log log() {
        return log;
    }

    /**
     * Makes the cut of a save, under the engine's lock, and returns the rest of it. A log that is no longer wanted ends at the
     * cut, and is deleted once the dump has taken its place.
     */
    Stage.Task beginSave(Progress progress) {
        Snapshot snapshot = engine.beginSnapshot();
        boolean endsLog = log.isUnwanted();
        if (endsLog) {
            log.detach();
        }
        return () -> {
            try (snapshot) {
                if (endsLog) {
                    log.close();
                }
                log.noteSyncedLength();
                dump.write(new SnapshotWriter(snapshot, engine, progress)::writeRdb);
            }
            if (endsLog) {
                log.remove();
            }
        };
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            log.close();
        }
    }
}
