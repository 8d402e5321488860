package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.catalog.LoadedModule;
import dev.mortise.engine.catalog.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    /** By a module's name, the words of the primary's latest {@code MODULE EXPECT}, from that name on. */
    private final Map<String, List<Bytes>> marks = new HashMap<>();

    /** The modules that have the settings of their marks. */
    private final Set<LoadedModule> marked = Collections.newSetFromMap(new WeakHashMap<>());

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
    }

    public int database() {
        return session.database();
    }

    /** What a replica of this one must know of the primary's modules, since it will not see the marks that have passed. */
    public List<List<Bytes>> marks() {
        return List.copyOf(marks.values());
    }

    /** Goes on after a snapshot. */
    public void restartIn(int database, List<List<Bytes>> passedMarks) {
        session.select(database);
        finish();
        passedMarks.forEach(this::note);
    }

    private void note(List<Bytes> mark) {
        marks.put(mark.getFirst().toString(), mark);
        marked.clear();
    }

    /** Gives modules their own settings again. */
    public void finish() {
        marks.clear();
        engine.catalog().modules().forEach(module -> module.settings().forEach(Settings.Value::endReplay));
        engine.journal().settingsChanged();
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
        if (isMark(command, request)) {
            List<Bytes> mark = markIn(request);
            if (checkVersion(marks.get(mark.getFirst().toString())) != null) {
                note(mark); // The rest of a transaction must not be checked against an older version.
            }
            return checkVersion(mark);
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
                : checkVersion(marks.get(command.documentation().module()));
    }

    private static boolean isMark(Command command, Request request) {
        return command.nameWords() == 2 && command.name().equals("module|expect") && request.size() > 3;
    }

    private static List<Bytes> markIn(Request request) {
        return IntStream.range(2, request.size())
                .mapToObj(i -> request.word(i).copy())
                .toList();
    }

    private @Nullable String checkVersion(@Nullable List<Bytes> mark) {
        if (mark == null) {
            return null;
        }
        LoadedModule module = engine.catalog().module(mark.getFirst().toString());
        long version = Numbers.parseOr(mark.get(1), -1);
        return module != null && module.version() == version
                ? null
                : "the primary has version " + version + " of the module "
                        + mark.getFirst().quoted() + ", and "
                        + (module == null ? "no such module" : "version " + module.version()) + " is loaded here";
    }

    private void applyMark(String moduleName) {
        List<Bytes> mark = marks.get(moduleName);
        LoadedModule module = requireNonNull(engine.catalog().module(moduleName));
        if (mark != null && marked.add(module)) {
            ModuleMarks.applySettings(mark.subList(2, mark.size()), module);
            engine.journal().settingsChanged(); // The log here must have them too.
        }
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
        if (isMark(command, request)) {
            note(markIn(request));
        }
        if (!command.isBuiltIn()) {
            applyMark(command.documentation().module());
        }
        batch.runNext(call);
        String error = replies.takeFailure();
        return error == null ? null : Replayer.describe(request, "failed: " + error);
    }
}
