package dev.mortise.persistence;

import static dev.mortise.api.CommandFlag.ADMIN;
import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.NO_MULTI;

import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.engine.EngineCall;
import java.util.function.Supplier;

/** The commands that save and rewrite. */
final class PersistenceCommands {
    private final Supplier<Jobs> jobs;
    private final PersistenceSettings settings;

    PersistenceCommands(Supplier<Jobs> jobs, PersistenceSettings settings) {
        this.jobs = jobs;
        this.settings = settings;
    }

    void register(Registry registry) {
        registry.command("SAVE")
                .flags(ADMIN, NO_MULTI)
                .summary("Writes the dump, and replies when it is on disk.")
                .run(EngineCall.handler(this::save));
        registry.command("BGSAVE")
                .syntax("[SCHEDULE]")
                .flags(ADMIN)
                .summary("Starts to write the dump.")
                .run(this::saveInBackground);
        registry.command("BGREWRITEAOF")
                .flags(ADMIN)
                .summary("Starts to rewrite the log in its shortest form.")
                .run(this::rewrite);
        registry.command("LASTSAVE")
                .categories("admin")
                .flags(CommandFlag.DANGEROUS)
                .flags(FAST, CommandFlag.LOADING)
                .summary("Returns the Unix time of the last save.")
                .run(call -> call.reply().integer(jobs.get().saves().lastSuccessMillis() / 1000));
    }

    private void save(EngineCall call) {
        if (jobs.get().isRunning(Jobs.Kind.BACKGROUND_SAVE)) {
            throw alreadySaving();
        }
        call.replyWhenDone(jobs.get().request(Jobs.Kind.SAVE));
    }

    private void saveInBackground(Call call) {
        boolean mayWait = call.args().nextIs("SCHEDULE");
        call.args().expectEnd();
        if (jobs.get().isSaving()) {
            throw alreadySaving();
        }
        if (jobs.get().isRunning(Jobs.Kind.REWRITE) && !mayWait) {
            throw new CommandException("ERR Another child process is active (AOF?): can't BGSAVE right now."
                    + " Use BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible.");
        }
        jobs.get().start(Jobs.Kind.BACKGROUND_SAVE);
        call.reply().status("Background saving " + (jobs.get().isSaving() ? "started" : "scheduled"));
    }

    private void rewrite(Call call) {
        if (jobs.get().isRunning(Jobs.Kind.REWRITE)) {
            throw new CommandException("ERR Background append only file rewriting already in progress");
        }
        if (!settings.logEnabled.get()) {
            throw new CommandException("ERR there is no log to rewrite under 'appendonly no'");
        }
        jobs.get().start(Jobs.Kind.REWRITE);
        boolean waits = jobs.get().isWaiting(Jobs.Kind.REWRITE);
        call.reply().status("Background append only file rewriting " + (waits ? "scheduled" : "started"));
    }

    private static CommandException alreadySaving() {
        return new CommandException("ERR Background save already in progress");
    }
}
