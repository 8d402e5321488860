package dev.mortise.persistence;

import dev.mortise.api.InfoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code INFO persistence}, under Redis's names. What Redis says of a fork's copied pages is said of a snapshot's copied records. */
final class PersistenceInfo {
    private PersistenceInfo() {}

    static void describeLoad(InfoFields info, @Nullable Progress load, long now) {
        info.add("loading", load != null);
        info.add("async_loading", false);
        if (load != null) {
            info.add("loading_start_time", (now - load.elapsedMillis()) / 1000);
            info.add("loading_total_bytes", load.total());
            info.add("loading_loaded_bytes", load.done());
            info.add("loading_loaded_perc", percent(load));
            info.add("loading_eta_seconds", load.secondsLeft());
        }
    }

    static void describeJobs(InfoFields info, Jobs jobs) {
        Progress running = jobs.progress();
        Progress shown = running == null ? new Progress("") : running;
        info.add("current_cow_peak", shown.peakHeldBytes());
        info.add("current_cow_size", shown.heldBytes());
        info.add("current_cow_size_age", 0);
        info.add("current_fork_perc", percent(shown));
        info.add("current_save_keys_processed", shown.done());
        info.add("current_save_keys_total", shown.total());
        info.add("module_fork_in_progress", false);
        info.add("module_fork_last_cow_size", 0);

        JobHistory saves = jobs.saves();
        info.add("rdb_changes_since_last_save", jobs.unsavedChanges());
        info.add("rdb_bgsave_in_progress", jobs.isSaving());
        info.add("rdb_last_save_time", saves.lastSuccessMillis() / 1000);
        info.add("rdb_last_bgsave_status", status(saves.failure()));
        info.add("rdb_last_bgsave_time_sec", saves.lastSeconds());
        info.add("rdb_current_bgsave_time_sec", jobs.isSaving() ? shown.elapsedMillis() / 1000 : -1);
        info.add("rdb_saves", saves.successes());
        info.add("rdb_saves_consecutive_failures", saves.failuresInARow());
        info.add("rdb_last_cow_size", saves.lastHeldBytes());

        JobHistory rewrites = jobs.rewrites();
        boolean rewriting = jobs.isRunning(Jobs.Kind.REWRITE);
        info.add("aof_rewrite_in_progress", rewriting);
        info.add("aof_rewrite_scheduled", jobs.isWaiting(Jobs.Kind.REWRITE));
        info.add("aof_last_rewrite_time_sec", rewrites.lastSeconds());
        info.add("aof_current_rewrite_time_sec", rewriting ? shown.elapsedMillis() / 1000 : -1);
        info.add("aof_last_bgrewrite_status", status(rewrites.failure()));
        info.add("aof_rewrites", rewrites.successes());
        info.add("aof_rewrites_consecutive_failures", rewrites.failuresInARow());
        info.add("aof_last_cow_size", rewrites.lastHeldBytes());
    }

    static void describeLog(InfoFields info, boolean enabled, @Nullable Log log, Jobs jobs) {
        info.add("aof_enabled", enabled);
        info.add("aof_last_write_status", status(log == null ? null : log.failure()));
        if (enabled && log != null) {
            AppendLog end = log.end();
            info.add("aof_current_size", log.size());
            info.add("aof_base_size", log.sizeAfterRewrite());
            info.add("aof_pending_rewrite", jobs.isWaiting(Jobs.Kind.REWRITE));
            info.add("aof_buffer_length", end == null ? 0 : end.bufferedBytes());
            info.add("aof_pending_bio_fsync", end != null && end.isSyncing());
            info.add("aof_delayed_fsync", 0); // No write is ever put off for a sync.
        }
    }

    private static String percent(Progress progress) {
        return String.format(Locale.ROOT, "%.2f", progress.percent());
    }

    private static String status(@Nullable String failure) {
        return failure == null ? "ok" : "err";
    }
}
