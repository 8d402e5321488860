package dev.mortise.persistence;

import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives an engine its files: recovery at the start, the log, saves and rewrites while it runs, and a safe end. */
public final class Persistence implements Durability {
    /** Whether to write the dump before stopping. */
    public enum FinalSave {
        IF_CONFIGURED,
        ALWAYS,
        NEVER
    }

    private static final Logger LOG = LoggerFactory.getLogger(Persistence.class);
    private static final long TICK_MILLIS = 100;

    private final Engine engine;
    private final boolean onDisk;
    private final PersistenceSettings settings;
    /** Two threads, so that a long save does not hold up the log's sync. */
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2, Threads.named("files"));

    private @Nullable Storage storage;
    private @Nullable Jobs jobs;
    private @Nullable AppendLog log;
    private boolean stopping;

    /**
     * Registers the settings and commands.
     *
     * @param onDisk false for an engine that has no directory, whose commands then say so
     */
    public Persistence(Engine engine, boolean onDisk) {
        this.engine = engine;
        this.onDisk = onDisk;

        Registry registry = engine.catalog().builtIns();
        settings = new PersistenceSettings(registry, onDisk);
        new PersistenceCommands(this::jobs, settings).register(registry);
        registry.info("persistence", info -> PersistenceCommands.describe(info, jobs, storage));
    }

    /**
     * Loads the data. Every module must be registered by now.
     *
     * @throws StorageException if the directory cannot be used; its files are then as they were
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failures.
    public void open(boolean createDirectory) {
        if (!onDisk) {
            return;
        }
        try {
            if (createDirectory && !Files.isDirectory(settings.directory.get())) {
                Files.createDirectories(settings.directory.get());
            }
            storage = Storage.open(engine, settings);
        } catch (IOException | UncheckedIOException e) {
            throw new StorageException("cannot use the directory " + settings.directory.get() + ": " + e, e);
        }
        log = storage.log();
        jobs = new Jobs(engine, storage, threads);
        engine.journal().guardWrites(this::writeRefusal);
        engine.onFlushAll(this::afterFlushAll);
        engine.statistics().onReset(jobs.saves()::resetCount);
        engine.statistics().onReset(jobs.rewrites()::resetCount);
        threads.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public boolean commit(long position) {
        return log == null || log.commit(position);
    }

    private Jobs jobs() {
        if (jobs == null) {
            throw new CommandException(
                    "ERR this Mortise was started without a directory, and keeps its data in memory only");
        }
        return jobs;
    }

    private void tick() {
        try {
            if (log != null) {
                log.maintain();
            }
            engine.lock().run(() -> {
                if (!stopping) {
                    jobs().startDue(settings.savePoints.get());
                }
            });
        } catch (RuntimeException | Error e) {
            LOG.error("The upkeep of the files failed", e);
        }
    }

    private @Nullable String writeRefusal() {
        if (stopping) {
            return "ERR Mortise is shutting down";
        }
        String logFailure = log == null ? null : log.failure();
        if (logFailure != null) {
            return "MISCONF Errors writing to the AOF file: " + logFailure;
        }
        String saveFailure = jobs().saves().failure();
        if (saveFailure != null
                && settings.stopWritesOnSaveError.get()
                && !settings.savePoints.get().isEmpty()) {
            return "MISCONF Writes are refused until a save succeeds (stop-writes-on-bgsave-error). The last one failed: "
                    + saveFailure;
        }
        return null;
    }

    /** As in Redis, the dump is emptied too if there are save points. Otherwise a restart could bring the keys back. */
    private CompletableFuture<?> afterFlushAll() {
        jobs().cancel(Jobs.Kind.BACKGROUND_SAVE);
        if (settings.savePoints.get().isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        boolean rewriting = jobs().isRunning(Jobs.Kind.REWRITE);
        CompletableFuture<?> saved = jobs().request(Jobs.Kind.SAVE);
        AppendLog running = log;
        if (running == null) {
            return saved;
        }
        // With a log the flush is safe without the dump, which is then not worth a failure or a long wait.
        return rewriting
                ? CompletableFuture.completedFuture(true)
                : saved.handleAsync(
                        (result, failure) -> {
                            if (!running.commit(engine.lock().call(running::position))) {
                                throw new CommandException(OUTCOME_UNKNOWN);
                            }
                            return true;
                        },
                        threads);
    }

    /**
     * Stops writes and puts everything on disk.
     *
     * @throws CommandException if that fails. The engine then goes on as before
     */
    public void prepareToStop(FinalSave save) {
        if (jobs == null && save != FinalSave.ALWAYS) {
            return;
        }
        try {
            stopJobs();
            if (log != null && !log.commitAll() && (log.needsRewrite() || save != FinalSave.NEVER)) {
                await(Jobs.Kind.REWRITE);
            }
            // No save can succeed after a command has left a broken value, and the log has all that came before it.
            boolean logAlone = log != null && engine.lock().call(engine.journal()::isOutOfStep);
            if (save == FinalSave.ALWAYS
                    || (save == FinalSave.IF_CONFIGURED
                            && !settings.savePoints.get().isEmpty()
                            && !logAlone)) {
                await(Jobs.Kind.SAVE);
            }
        } catch (CommandException e) {
            engine.lock().run(() -> stopping = false);
            throw e;
        }
    }

    private void stopJobs() {
        engine.lock()
                .call(() -> {
                    jobs().cancel(Jobs.Kind.BACKGROUND_SAVE);
                    stopping = true;
                    jobs().cancel(Jobs.Kind.REWRITE);
                    return jobs().allEnded();
                })
                .join();
    }

    private void await(Jobs.Kind kind) {
        try {
            engine.lock().call(() -> jobs().request(kind)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof CommandException error ? error : e;
        }
    }

    /** Releases the directory and the threads, without a save. No command may run any more. */
    public void close() {
        if (jobs != null) {
            stopJobs();
        }
        Threads.stop(threads);
        try {
            if (storage != null) {
                storage.close();
            }
        } catch (IOException e) {
            LOG.warn("The directory could not be released: {}", e.toString());
        }
    }
}
