package dev.mortise.engine;

import dev.mortise.api.CommandFlag;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands of one file of a log, before a log is attached. One thread may prepare commands while another runs earlier
 * ones. A command that is unknown or fails ends the replay with {@link UnsupportedDataException}, since skipping it would lose
 * data in silence.
 */
public final class Replayer {
    static final String UNKNOWN = "is unknown: Mortise does not have it, or its module is not loaded";

    private static final int MAX_NAMED_COMMANDS = 20;

    private final Engine engine;
    private final FailureOnly replies = new FailureOnly();
    private final Session session;
    private final Transaction transaction;

    /** What has ended the replay for want of a module. The rest of the file is then only searched for modules' commands. */
    private @Nullable String lack;

    private final Set<String> moduleCommands = new TreeSet<>();

    public Replayer(Engine engine) {
        this.engine = engine;
        this.session = new Session(engine, 0);
        this.transaction = new Transaction(session);
    }

    /**
     * Does all for some commands that needs no lock, and returns what runs them.
     *
     * @param offsets where each is in its file
     */
    public Runnable prepare(List<Request> requests, long[] offsets) {
        Batch batch = new Batch(session, transaction).fill(requests);
        return () -> engine.lock().runInBackground(() -> run(batch, requests, offsets));
    }

    private void run(Batch batch, List<Request> requests, long[] offsets) {
        if (lack != null) {
            requests.forEach(this::noteModuleCommand);
            return;
        }
        engine.lookAhead(List.of(batch));
        EngineCall call = new EngineCall(engine, session, transaction, batch.keys(), replies, EngineCall.Mode.REPLAY);
        for (int i = 0; !batch.isDone(); i++) {
            Command command = batch.nextCommand();
            String problem = runNext(batch, call);
            if (problem == null) {
                continue;
            }
            Request request = requests.get(i);
            boolean isMark = command != null && ModuleMarks.isMark(command);
            String message = "at offset " + offsets[i] + ": "
                    + (isMark ? problem.replaceFirst("^failed: ERR ", "") : describe(request, problem));
            if (command != null && !isMark) {
                throw new UnsupportedDataException(message);
            }
            lack = message;
            requests.subList(i, requests.size()).forEach(this::noteModuleCommand);
            return;
        }
    }

    static String describe(Request request, String problem) {
        return "the command " + request.word(0).quoted()
                + (request.size() > 1 ? " on " + request.word(1).quoted() : "") + " " + problem;
    }

    private void noteModuleCommand(Request request) {
        Command command = engine.catalog().commands().find(request);
        if ((command == null || !command.isBuiltIn()) && moduleCommands.size() < MAX_NAMED_COMMANDS) {
            moduleCommands.add(request.word(0).quoted());
        }
    }

    /** Call it at the end of the file, in whatever way that was reached. */
    public void finish() {
        ModuleMarks.restoreSettings(engine.catalog());
        if (lack != null) {
            throw new UnsupportedDataException(
                    lack + ". The commands in question: " + String.join(", ", moduleCommands));
        }
    }

    private @Nullable String runNext(Batch batch, EngineCall call) {
        Command command = batch.nextCommand();
        if (command == null) {
            return UNKNOWN;
        }
        if (!command.writes() && !mayBeLogged(command)) {
            return "cannot be in a log";
        }
        if (!command.isBuiltIn()) {
            engine.journal().noteModuleCommand();
        }
        batch.runNext(call);
        String error = replies.takeFailure();
        return error == null ? null : "failed: " + error;
    }

    /** A read may have upgraded itself to a write. */
    static boolean mayBeLogged(Command command) {
        return command.name().equals("select")
                || !(command.flags().contains(CommandFlag.ADMIN)
                        || command.flags().contains(CommandFlag.LOADING));
    }
}
