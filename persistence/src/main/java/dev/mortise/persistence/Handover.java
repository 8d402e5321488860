package dev.mortise.persistence;

import dev.mortise.api.CommandException;
import dev.mortise.engine.Engine;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.persistence.Persistence.FinalSave;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Readies the files for other code to take over: the next start, or another version of a module. That means waiting for
 * {@link Jobs}, so it is called outside the engine's lock.
 */
final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

    private final Engine engine;
    private final Jobs jobs;
    private final PersistenceSettings settings;

    /** Guarded by the engine's lock. */
    private boolean stopping;

    Handover(Engine engine, Jobs jobs, PersistenceSettings settings) {
        this.engine = engine;
        this.jobs = jobs;
        this.settings = settings;
    }

    /** Unlike the other methods, call it under the engine's lock. */
    boolean isStopping() {
        return stopping;
    }

    /** As {@link Persistence#prepareToStop}. */
    void prepareToStop(Log log, FinalSave save) {
        try {
            stopJobs();
            AppendLog end = log.end();
            boolean unwritten = end != null && !end.commitAll() && settings.logEnabled.get();
            if ((unwritten && end != null && end.needsRewrite())
                    || ((unwritten || log.isLacking()) && save != FinalSave.NEVER)) {
                await(Jobs.Kind.REWRITE);
            }
            dropModuleCommands(log);
            // No save can succeed after a command has left a broken value, and the log has all that came before it.
            boolean logAlone = end != null && engine.lock().call(engine.journal()::isOutOfStep);
            boolean configured = !settings.savePoints.get().isEmpty() || log.isUnwanted();
            if (save == FinalSave.ALWAYS || (save == FinalSave.IF_CONFIGURED && configured && !logAlone)) {
                await(Jobs.Kind.SAVE);
            }
        } catch (CommandException e) {
            engine.lock().run(() -> {
                stopping = false;
                engine.journal().withhold(Set.of());
            });
            throw e;
        }
    }

    /** The next start may have other versions of the modules. If this fails the log is still whole, and says which it needs. */
    private void dropModuleCommands(Log log) {
        try {
            withoutCommandsOf(engine.catalog().modules(), log, () -> {});
        } catch (CommandException e) {
            LOG.warn(
                    "The log keeps commands of modules, so the next start needs the same versions: {}", e.getMessage());
        }
    }

    /** As {@link Persistence#withoutCommandsOf}. */
    void withoutCommandsOf(List<LoadedModule> modules, Log log, Runnable action) {
        Set<String> names = modules.stream().map(LoadedModule::name).collect(Collectors.toSet());
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        engine.lock().run(() -> {
            engine.journal().withhold(names);
            engine.holds()
                    .add(
                            command -> command.writes()
                                    && names.contains(command.documentation().module()),
                            over);
        });
        try {
            join(jobs::allEnded); // A rewrite that is under way may be writing such commands.
            // The files may have values in an old form even if no key has one any more.
            boolean convertsValues =
                    modules.stream().anyMatch(module -> !module.types().isEmpty());
            if (!names.isEmpty()
                    && engine.lock()
                            .call(() -> log.dependsOnModules() || (convertsValues && !stopping && log.end() != null))) {
                await(Jobs.Kind.REWRITE);
            }
            betweenJobs(action);
        } finally {
            engine.lock()
                    .run(() -> engine.journal()
                            .withhold(stopping ? names : Set.of())); // Listeners go on until the very end.
            over.complete(true);
        }
    }

    void betweenJobs(Runnable action) {
        join(() -> jobs.betweenJobs(action));
    }

    void stopJobs() {
        engine.lock()
                .call(() -> {
                    jobs.cancel(Jobs.Kind.BACKGROUND_SAVE);
                    stopping = true;
                    jobs.cancel(Jobs.Kind.REWRITE);
                    jobs.cancel(Jobs.Kind.TRANSFER);
                    return jobs.allEnded();
                })
                .join();
    }

    private void await(Jobs.Kind kind) {
        join(() -> jobs.request(kind));
    }

    /** Starts work under the engine's lock, and waits for it outside. */
    private void join(Supplier<CompletableFuture<?>> work) {
        try {
            engine.lock().call(work).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
