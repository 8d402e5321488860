package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands that a primary sends. Like a log's they were accepted once, so none is skipped: the first that cannot run ends
 * the replay. Guarded by the engine's lock, but for {@link #prepare}.
 */
public final class StreamReplayer {
    /** They keep the link alive, or are about a cache of scripts, which is not data. */
    private static final Set<String> WITHOUT_EFFECT = Set.of("ping", "replconf", "script|load", "script|flush");

    private static final Set<String> NEVER_IN_A_FILE = Set.of("multi", "exec", "publish", "spublish");

    private final Engine engine;
    private final FailureOnly replies = new FailureOnly();
    private final Session session;
    private final Transaction transaction;
    private final PrimaryMarks marks;

    /**
     * How far a replay came.
     *
     * @param applied how many requests have run, which is never part of a transaction
     * @param problem why the next did not
     * @param diverged whether the data has turned out to differ from the primary's, so that only a snapshot can mend it
     */
    public record Result(int applied, @Nullable String problem, boolean diverged) {}

    public StreamReplayer(Engine engine) {
        this.engine = engine;
        this.session = new Session(engine, 0);
        this.transaction = new Transaction(session);
        this.marks = new PrimaryMarks(engine);
    }

    public int database() {
        return session.database();
    }

    /** What a replica of this one must know of the primary's modules, since it will not see the marks that have passed. */
    public List<List<Bytes>> marks() {
        return marks.all();
    }

    /** Goes on after a snapshot. */
    public void restartIn(int database, List<List<Bytes>> passedMarks) {
        session.select(database);
        finish();
        passedMarks.forEach(marks::note);
    }

    /** Gives modules their own settings again. */
    public void finish() {
        marks.clear();
    }

    /** Does all that needs no lock, and returns what runs the requests. They must not end inside a transaction. */
    public Supplier<Result> prepare(List<Request> requests) {
        Batch batch = new Batch(session, transaction).fill(requests);
        return () -> run(batch, requests);
    }

    private Result run(Batch batch, List<Request> requests) {
        batch.refresh();
        engine.lookAhead(List.of(batch));
        EngineCall call = new EngineCall(engine, session, transaction, batch.keys(), replies, EngineCall.Mode.REPLAY);
        int applied = 0;
        while (applied < requests.size()) {
            Command first = batch.nextCommand();
            boolean isTransaction =
                    first != null && !first.writes() && first.name().equals("multi");
            int end = isTransaction ? endOfTransaction(requests, applied) : applied + 1;
            String lack =
                    isTransaction ? findLack(requests.subList(applied, end)) : findLack(first, requests.get(applied));
            if (lack != null) {
                return new Result(applied, lack, false);
            }
            String failure = isTransaction
                    ? runTransaction(batch, call, requests.subList(applied + 1, end - 1))
                    : runNext(batch, call, requests.get(applied));
            if (failure != null) {
                return new Result(applied, failure, true);
            }
            engine.waiters().serve();
            applied = end;
        }
        return new Result(applied, null, false);
    }

    private static int endOfTransaction(List<Request> requests, int start) {
        int exec = start;
        while (!requests.get(exec).word(0).is("EXEC")) {
            exec++;
        }
        return exec + 1;
    }

    private @Nullable String findLack(List<Request> requests) {
        CommandTable table = engine.catalog().commands();
        return requests.stream()
                .map(request -> findLack(table.find(request), request))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Says why a command cannot run here, before any data has changed. */
    private @Nullable String findLack(@Nullable Command command, Request request) {
        if (command == null) {
            return Replayer.describe(request, Replayer.UNKNOWN);
        }
        if (!command.writes()
                && !Replayer.mayBeLogged(command)
                && !WITHOUT_EFFECT.contains(command.name())
                && !NEVER_IN_A_FILE.contains(command.name())) {
            return Replayer.describe(request, "cannot come from a primary");
        }
        if (PrimaryMarks.isMark(command, request)) {
            return marks.announce(request);
        }
        if (!command.writes()
                && command.name().equals("select")
                && request.size() > 1
                && Numbers.parseOr(request.word(1), 0) >= engine.keyspace().databaseCount()) {
            return "the primary uses database " + request.word(1) + ", which the setting 'databases' leaves out";
        }
        try {
            if (command.writes()) {
                engine.journal().checkStorable();
            }
            if (command.grows()) {
                engine.keyspace().ledger().checkRoom();
            }
        } catch (CommandException refusal) {
            return Replayer.describe(request, "is refused: " + refusal.getMessage());
        }
        return command.isBuiltIn()
                ? null
                : marks.findMismatch(command.documentation().module());
    }

    private @Nullable String runTransaction(Batch batch, EngineCall call, List<Request> queued) {
        batch.skipNext();
        engine.journal().beginTransaction();
        try {
            for (Request request : queued) {
                String failure = runNext(batch, call, request);
                if (failure != null) {
                    return failure;
                }
            }
            batch.skipNext();
            return null;
        } finally {
            engine.journal().endTransaction();
        }
    }

    private @Nullable String runNext(Batch batch, EngineCall call, Request request) {
        Command command = requireNonNull(batch.nextCommand());
        if (!command.writes()
                && (WITHOUT_EFFECT.contains(command.name()) || command.name().equals("multi"))) {
            batch.skipNext();
            return null;
        }
        if (PrimaryMarks.isMark(command, request)) {
            marks.note(request);
        }
        if (!command.isBuiltIn()) {
            marks.applySettings(command.documentation().module());
        }
        batch.runNext(call);
        String error = replies.takeFailure();
        return error == null ? null : Replayer.describe(request, "failed: " + error);
    }
}
