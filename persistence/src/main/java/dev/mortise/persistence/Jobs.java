package dev.mortise.persistence;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.CommandException;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs saves, rewrites and transfers on another thread, one at a time. Its methods are called under the engine's lock. */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    enum Kind {
        /** A save that a client is waiting for. */
        SAVE,
        BACKGROUND_SAVE,
        REWRITE,
        /** Of all the data, to a replica or from a primary. It reports its own outcome. */
        TRANSFER;

        boolean isSave() {
            return this == SAVE || this == BACKGROUND_SAVE;
        }
    }

    private static final class Job {
        final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        Kind kind;
        long changeCount;
        Consumer<Progress> transfer = progress -> {};

        Job(Kind kind) {
            this.kind = kind;
        }
    }

    private final Engine engine;
    private final Supplier<Storage> storage;
    private final Executor thread;
    private final JobHistory saves;
    private final JobHistory rewrites;
    private final ArrayDeque<Job> waiting = new ArrayDeque<>();
    private @Nullable Job running;
    private @Nullable Progress progress;
    private CompletableFuture<Boolean> pause = new CompletableFuture<>();
    private long savedChangeCount;

    /** {@code storage} throws the error for a command that needs it while there is none. */
    Jobs(Engine engine, Supplier<Storage> storage, Executor thread) {
        this.engine = engine;
        this.storage = storage;
        this.thread = thread;
        this.saves = new JobHistory(engine.clock().millis());
        this.rewrites = new JobHistory(engine.clock().millis());
    }

    /** What has been loaded needs no save. */
    void loaded() {
        savedChangeCount = engine.journal().changeCount();
    }

    /** Starts a job, or joins one like it that has yet to start. A save that starts at once has its cut here, unless that would split a transaction. */
    CompletableFuture<?> request(Kind kind) {
        for (Job job : waiting) {
            if (job.kind == kind || (job.kind.isSave() && kind.isSave())) {
                job.kind = kind == Kind.SAVE ? kind : job.kind;
                return job.done;
            }
        }
        return add(new Job(kind));
    }

    /** Runs work outside the lock, at a time when it may make a snapshot or replace the log. */
    CompletableFuture<?> transfer(Consumer<Progress> work) {
        Job job = new Job(Kind.TRANSFER);
        job.transfer = work;
        return add(job);
    }

    private CompletableFuture<?> add(Job job) {
        waiting.add(job);
        startNext();
        return job.done;
    }

    /** As {@link #request}, for a caller that does not wait. The outcome goes to the history and the server's log. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void start(Kind kind) {
        request(kind);
    }

    /** Starts what the save points or the log's growth call for. */
    void startDue(SavePoints savePoints) {
        long now = engine.clock().millis();
        Log log = storage.get().log();
        boolean saveIsDue = log.isUnwanted()
                || savePoints.isDue((now - saves.lastSuccessMillis()) / 1000, unsavedChanges())
                || (saves.failure() != null && !savePoints.isEmpty());
        if (running != null || engine.journal().isOutOfStep()) {
            return;
        }
        if ((log.isLacking() || log.hasOutgrownItsBase()) && rewrites.mayTryAt(now, log.isLacking())) {
            start(Kind.REWRITE);
        } else if (saveIsDue && saves.mayTryAt(now, true)) {
            start(Kind.BACKGROUND_SAVE);
        }
    }

    void cancel(Kind kind) {
        if (isRunning(kind)) {
            requireNonNull(progress).cancel();
        }
        for (Job job : List.copyOf(waiting)) {
            if (job.kind == kind) {
                waiting.remove(job);
                job.done.completeExceptionally(cancellation());
            }
        }
    }

    boolean isRunning(Kind kind) {
        return running != null && running.kind == kind;
    }

    boolean isSaving() {
        return running != null && running.kind.isSave();
    }

    boolean isWaiting(Kind kind) {
        return waiting.stream().anyMatch(job -> job.kind == kind);
    }

    /** Completes when the jobs that are running or waiting now have ended, in whatever way. */
    CompletableFuture<?> allEnded() {
        Job last = waiting.isEmpty() ? running : waiting.getLast();
        return last == null ? CompletableFuture.completedFuture(true) : last.done.handle((result, failure) -> true);
    }

    /** Runs an action under the lock as soon as no job runs, ahead of those that wait. */
    CompletableFuture<?> betweenJobs(Runnable action) {
        CompletableFuture<?> done = pause.thenRun(action);
        if (running == null) {
            endPause();
        }
        return done;
    }

    private void endPause() {
        CompletableFuture<Boolean> reached = pause;
        pause = new CompletableFuture<>();
        reached.complete(true);
    }

    /** Of the running job, in keys. */
    @Nullable
    Progress progress() {
        return progress;
    }

    long unsavedChanges() {
        return engine.journal().changeCount() - savedChangeCount;
    }

    JobHistory saves() {
        return saves;
    }

    JobHistory rewrites() {
        return rewrites;
    }

    private void startNext() {
        if (running != null || waiting.isEmpty()) {
            return;
        }
        if (engine.journal().isInTransaction()) {
            thread.execute(() -> engine.lock().run(this::startNext));
            return;
        }
        Job job = waiting.remove();
        running = job;
        job.changeCount = engine.journal().changeCount();
        Progress started = new Progress(
                job.kind.isSave() ? "Saving" : job.kind == Kind.REWRITE ? "Rewriting the log" : "Sending the data");
        progress = started;
        if (job.kind == Kind.TRANSFER) {
            thread.execute(() -> runTransfer(job, started));
            return;
        }
        Stage.Task work = prepare(job, started);
        thread.execute(() -> run(job, work, started));
    }

    private Stage.Task prepare(Job job, Progress started) {
        if (job.kind == Kind.REWRITE) {
            Log log = storage.get().log();
            return () -> log.rewrite(started);
        }
        try {
            return storage.get().beginSave(started);
        } catch (CommandException refusal) {
            return () -> {
                throw refusal;
            };
        }
    }

    private void run(Job job, Stage.Task work, Progress started) {
        String name = job.kind == Kind.REWRITE ? "rewrite of the log" : "save";
        JobHistory history = job.kind == Kind.REWRITE ? rewrites : saves;
        try {
            work.run();
            LOG.info("The {} took {} ms", name, started.elapsedMillis());
            end(() -> {
                history.ended(started);
                history.succeeded(engine.clock().millis());
                savedChangeCount = history == saves ? job.changeCount : savedChangeCount;
            });
            job.done.complete(null);
        } catch (CancellationException e) {
            end(() -> {});
            job.done.completeExceptionally(cancellation());
        } catch (IOException | RuntimeException | Error e) {
            String cause = e instanceof StorageException ? requireNonNull(e.getMessage()) : e.toString();
            LOG.error("The {} failed. The files from before it are kept", name, e);
            end(() -> {
                if (job.kind != Kind.SAVE) { // Its client is told. As in Redis, that stops no writes.
                    history.ended(started);
                    history.failed(engine.clock().millis(), cause);
                }
            });
            job.done.completeExceptionally(new CommandException("ERR the " + name + " failed: " + cause));
        }
    }

    private void runTransfer(Job job, Progress started) {
        try {
            job.transfer.accept(started);
            job.done.complete(null);
        } catch (RuntimeException | Error e) {
            job.done.completeExceptionally(e);
        } finally {
            end(() -> {});
        }
    }

    private static CommandException cancellation() {
        return new CommandException("ERR the save or rewrite was cancelled");
    }

    private void end(Runnable record) {
        engine.lock().run(() -> {
            record.run();
            running = null;
            progress = null;
            endPause();
            startNext();
        });
    }
}
