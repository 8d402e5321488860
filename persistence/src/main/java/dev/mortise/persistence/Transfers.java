package dev.mortise.persistence;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Replacement;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.rdb.RdbReader;
import dev.mortise.rdb.RdbTarget;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends all the data to replicas, and takes it from a primary, by the same snapshots that files use. */
public final class Transfers {

    private final Engine engine;
    private final Jobs jobs;
    private final Supplier<@Nullable Storage> storage;
    private final PersistenceSettings settings;
    private CompletableFuture<?> logReplaced = CompletableFuture.completedFuture(true);

    /** Some replicas that get one snapshot. */
    public interface Receivers {
        /** Runs under the engine's lock at the cut, and returns AUX fields for the snapshot. */
        Map<String, String> begin();

        /** Null for the one that files are written in. */
        @Nullable
        RdbDialect dialect();

        /** {@code fitsDialect} is false if the data has what only Redis can hold, and is written for that. */
        void take(DurableFiles.Content snapshot, boolean fitsDialect) throws IOException;
    }

    Transfers(Engine engine, Jobs jobs, Supplier<@Nullable Storage> storage, PersistenceSettings settings) {
        this.engine = engine;
        this.jobs = jobs;
        this.storage = storage;
        this.settings = settings;
    }

    /** Sends a snapshot as soon as no other runs. Call it under the engine's lock. */
    public CompletableFuture<?> send(Receivers receivers) {
        return jobs.transfer(progress -> {
            Map.Entry<Map<String, String>, Snapshot> cut =
                    engine.lock().call(() -> Map.entry(receivers.begin(), engine.beginSnapshot()));
            try (Snapshot snapshot = cut.getValue()) {
                SnapshotWriter writer = new SnapshotWriter(snapshot, engine, progress);
                cut.getKey().forEach(writer::addAuxField);
                RdbDialect dialect = requireNonNullElse(
                        receivers.dialect(), engine.catalog().settings().get(RdbDumper.DIALECT));
                RdbTarget target = RdbTarget.preferring(dialect, snapshot.kinds());
                receivers.take(out -> writer.writeRdb(out, target), target.dialect() == dialect);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /**
     * Reads a primary's snapshot, and returns its AUX fields.
     *
     * @param size negative if only the end of the stream tells
     * @throws MalformedDataException with the offset, the key and the cause
     */
    public Map<String, String> load(InputStream in, long size, Replacement target) throws IOException {
        try (KeyFeed feed = new KeyFeed(engine, target, true, offset -> {})) {
            feed.read(in, size < 0 ? RdbReader.UNKNOWN_SIZE : size);
            return feed.auxFields();
        }
    }

    /**
     * Runs an action under the engine's lock that replaces all the data, or else throws, and starts the files anew. Until they are whole, a
     * restart finds the old data. Call it under that lock.
     */
    public CompletableFuture<?> replaceData(Runnable replacement) {
        jobs.cancel(Jobs.Kind.BACKGROUND_SAVE);
        jobs.cancel(Jobs.Kind.REWRITE);
        return jobs.transfer(progress -> {
            Storage open = storage.get();
            engine.lock().run(() -> {
                replacement.run();
                if (open != null) {
                    restartFiles(open.log());
                }
            });
            if (open != null) {
                open.log().close();
            }
        });
    }

    private void restartFiles(Log log) {
        log.detach();
        if (settings.logEnabled.get()) {
            logReplaced = jobs.request(Jobs.Kind.REWRITE);
        } else if (!settings.savePoints.get().isEmpty()) {
            jobs.start(Jobs.Kind.BACKGROUND_SAVE);
        }
    }

    /** Completes once the log has the data of the last replacement, or has failed to take it. Call it under the engine's lock. */
    public CompletableFuture<?> logReplaced() {
        return logReplaced;
    }
}
