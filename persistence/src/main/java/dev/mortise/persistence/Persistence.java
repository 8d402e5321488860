package dev.mortise.persistence;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.CommandException;
import dev.mortise.api.InfoFields;
import dev.mortise.api.Registry;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Threads;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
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
    private final DurableFiles files;
    private final Jobs jobs;
    private final SyncWaits syncWaits;
    private final Transfers transfers;
    private final Handover handover;

    /** Two threads, so that a long save does not hold up the log's sync. */
    private final ExecutorService jobThread = Executors.newSingleThreadExecutor(Threads.named("files"));

    private final ScheduledExecutorService upkeepThread =
            Executors.newSingleThreadScheduledExecutor(Threads.named("upkeep"));
    private final AtomicBoolean tickIsRequested = new AtomicBoolean();

    private volatile @Nullable Storage storage;

    // Guarded by the engine's lock.
    private @Nullable Progress loading;
    private long keysLoaded;
    private long keysExpiredAtLoad;

    /**
     * Registers the settings and commands.
     *
     * @param onDisk false for an engine that has no directory, whose commands then say so
     */
    public Persistence(Engine engine, Disk disk, boolean onDisk) {
        this.engine = engine;
        this.files = new DurableFiles(disk);
        this.onDisk = onDisk;
        Registry registry = engine.catalog().builtIns();
        settings = new PersistenceSettings(registry, onDisk);
        jobs = new Jobs(engine, this::storage, jobThread);
        syncWaits = new SyncWaits(engine, settings.logEnabled, this::isSynced, this::requestTick);
        syncWaits.register(registry);
        transfers = new Transfers(engine, jobs, () -> storage, settings);
        handover = new Handover(engine, jobs, settings);
        new PersistenceCommands(this::jobs, settings).register(registry);
        registry.info("persistence", this::describe);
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
        FileLoader loader = new FileLoader(engine, files.disk());
        engine.lock().run(() -> loading = loader.progress());
        try {
            if (createDirectory) {
                files.createDirectory(settings.directory.get());
            }
            storage = Storage.open(engine, settings, files, loader);
        } catch (IOException | UncheckedIOException e) {
            throw new StorageException(
                    "cannot use the directory " + settings.directory.get() + ": " + IoErrors.describe(e), e);
        }
        engine.lock().run(() -> endLoading(loader));
        upkeepThread.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void endLoading(FileLoader loader) {
        loading = null;
        keysLoaded = engine.keyspace().keyCount();
        keysExpiredAtLoad = loader.expiredKeys();
        jobs.loaded();
        engine.journal().guardWrites(this::writeRefusal);
        engine.onFlushAll(this::afterFlushAll);
        engine.statistics().reset(); // A replay is nobody's commands.
        engine.statistics().onReset(jobs.saves()::resetCount);
        engine.statistics().onReset(jobs.rewrites()::resetCount);
        requireNonNull(engine.catalog().settings().named(PersistenceSettings.LOG_ENABLED))
                .onChange(this::switchLog);
    }

    private void describe(InfoFields info) {
        Storage open = storage;
        PersistenceInfo.describeLoad(info, loading, engine.clock().millis());
        info.add("rdb_last_load_keys_loaded", keysLoaded);
        info.add("rdb_last_load_keys_expired", keysExpiredAtLoad);
        PersistenceInfo.describeJobs(info, jobs);
        PersistenceInfo.describeLog(info, settings.logEnabled.get(), open == null ? null : open.log(), jobs);
    }

    @Override
    public boolean commit(long position) {
        AppendLog end = logEnd();
        return end == null || end.commit(position) || !settings.logEnabled.get();
    }

    public Transfers transfers() {
        return transfers;
    }

    /** Has {@code WAITAOF} count replicas. */
    public void countReplicasWith(LongFunction<Quorum> source) {
        syncWaits.countReplicasWith(source);
    }

    /** Whether a start after a power cut would find the log up to a position. */
    public boolean isSynced(long position) {
        Storage open = storage;
        return open != null && settings.logEnabled.get() && open.log().isSynced(position);
    }

    private @Nullable AppendLog logEnd() {
        Storage open = storage;
        return open == null ? null : open.log().end();
    }

    private Storage storage() {
        Storage open = storage;
        if (open == null) {
            throw new CommandException(
                    "ERR this Mortise was started without a directory, and keeps its data in memory only");
        }
        return open;
    }

    private Jobs jobs() {
        if (!onDisk) {
            storage();
        }
        return jobs;
    }

    /** Follows {@code CONFIG SET appendonly}. Whatever is still amiss afterwards, a tick takes up. */
    private void switchLog() {
        if (!settings.logEnabled.get()) {
            jobs.cancel(Jobs.Kind.REWRITE);
        }
        Log log = storage().log();
        if (!handover.isStopping() && log.isUnwanted()) {
            jobs.start(Jobs.Kind.BACKGROUND_SAVE);
        } else if (!handover.isStopping() && log.isLacking() && !jobs.isRunning(Jobs.Kind.REWRITE)) {
            jobs.start(Jobs.Kind.REWRITE);
        }
    }

    private void requestTick() {
        if (!tickIsRequested.getAndSet(true)) {
            upkeepThread.execute(this::tick);
        }
    }

    private void tick() {
        tickIsRequested.set(false);
        try {
            AppendLog end = logEnd();
            if (end != null) {
                end.maintain(engine.lock().call(syncWaits::serve));
            }
            engine.lock().run(() -> {
                syncWaits.serve();
                if (!handover.isStopping()) {
                    jobs.startDue(settings.savePoints.get());
                }
            });
        } catch (RuntimeException | Error e) {
            LOG.error("The upkeep of the files failed", e);
        }
    }

    private @Nullable String writeRefusal() {
        if (handover.isStopping()) {
            return "ERR Mortise is shutting down";
        }
        String logFailure = storage().log().failure();
        if (logFailure != null) {
            return "MISCONF Errors writing to the AOF file: " + logFailure;
        }
        if (transfers.logReplaced().isCompletedExceptionally()
                && storage().log().isLacking()) {
            return "MISCONF The log could not be rewritten with the primary's data: "
                    + jobs.rewrites().failure();
        }
        String saveFailure = jobs.saves().failure();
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
        jobs.cancel(Jobs.Kind.BACKGROUND_SAVE);
        if (settings.savePoints.get().isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        boolean busy = jobs.isRunning(Jobs.Kind.REWRITE) || jobs.isRunning(Jobs.Kind.TRANSFER);
        CompletableFuture<?> saved = jobs.request(Jobs.Kind.SAVE);
        AppendLog running = logEnd();
        if (running == null || !settings.logEnabled.get() || storage().log().isLacking()) {
            return saved;
        }
        // With a log the flush is safe without the dump, which is then not worth a failure or a long wait.
        return busy
                ? CompletableFuture.completedFuture(true)
                : saved.handleAsync(
                        (result, failure) -> {
                            if (!running.commit(engine.lock().call(running::position))) {
                                throw new CommandException(OUTCOME_UNKNOWN);
                            }
                            return true;
                        },
                        upkeepThread);
    }

    /**
     * Stops writes and puts everything on disk.
     *
     * @throws CommandException if that fails. The engine then goes on as before
     */
    public void prepareToStop(FinalSave save) {
        if (storage != null || save == FinalSave.ALWAYS) {
            handover.prepareToStop(storage().log(), save);
        }
    }

    /**
     * Runs an action under the engine's lock, at a moment when no snapshot runs and the log has no command of these modules. Clients'
     * writes through them wait until then. One thread at a time may call this.
     *
     * @throws CommandException if the log cannot be rewritten
     */
    public void withoutCommandsOf(List<LoadedModule> modules, Runnable action) {
        Storage open = storage;
        if (open == null) {
            handover.betweenJobs(action);
        } else {
            handover.withoutCommandsOf(modules, open.log(), action);
        }
    }

    /** Releases the directory and the threads, without a save. No command may run any more. */
    public void close() {
        Storage open = storage;
        if (open != null) {
            handover.stopJobs();
        }
        Threads.stop(jobThread);
        Threads.stop(upkeepThread);
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            LOG.warn("The directory could not be released: {}", e.toString());
        }
    }
}
