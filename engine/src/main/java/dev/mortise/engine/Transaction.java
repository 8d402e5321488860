package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Setting;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.keyspace.Database;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one client has watched, and queued since {@code MULTI}. Guarded by the engine's lock. */
public final class Transaction {
    private static final long ARRAY_LIMIT = 1 << 30;

    /** It bounds a client's unparsed input, and also its queue. A higher value counts as the most that fits an array. */
    public static final Setting<Long> MAX_INPUT = Setting.of(
            "client-query-buffer-limit",
            ARRAY_LIMIT,
            Setting.memory("", 0, 1 << 20, Long.MAX_VALUE).parser().andThen(bytes -> Math.min(bytes, ARRAY_LIMIT)),
            String::valueOf);

    private static final int REQUEST_OVERHEAD = 100;

    private final Session session;
    private Set<DatabaseKey> watched = Set.of();
    /** Their commands are found again when they run, as modules may change meanwhile. */
    private @Nullable List<Request> queue;

    private long queuedBytes;
    private boolean refused;
    private boolean invalidated;

    public Transaction(Session session) {
        this.session = session;
    }

    public boolean isOpen() {
        return queue != null;
    }

    /** -1 unless it is open. */
    int queuedCount() {
        return queue == null ? -1 : queue.size();
    }

    long queuedBytes() {
        return queuedBytes;
    }

    int watchedCount() {
        return watched.size();
    }

    public void open() {
        queue = new ArrayList<>();
        session.transactions.add(this);
    }

    Stream<Command> queuedCommands() {
        return Stream.ofNullable(queue)
                .flatMap(List::stream)
                .map(session.engine().catalog().commands()::find)
                .filter(Objects::nonNull);
    }

    void add(Request request) {
        if (refused) {
            return;
        }
        long bytes = REQUEST_OVERHEAD + request.span();
        if (queuedBytes + bytes > session.engine().catalog().settings().get(MAX_INPUT)) {
            throw new CommandException("ERR a transaction may hold at most 'client-query-buffer-limit' of commands");
        }
        setQueuedBytes(queuedBytes + bytes);
        requireNonNull(queue).add(request);
    }

    private void setQueuedBytes(long bytes) {
        session.engine().keyspace().ledger().addQueued(bytes - queuedBytes);
        queuedBytes = bytes;
    }

    /** A command could not be queued, so none will run. */
    void refuse() {
        if (queue != null) {
            refused = true;
            queue = new ArrayList<>();
            setQueuedBytes(0);
        }
    }

    /** A watched key has changed. */
    void invalidate() {
        invalidated = true;
    }

    public void watch(EngineCall call, Bytes key) {
        call.keys().find(key); // If it has expired, its deletion is no change.
        if (watched.isEmpty()) {
            watched = new HashSet<>();
            session.transactions.add(this);
        }
        DatabaseKey kept = new DatabaseKey(session.database(), key.copy());
        watched.add(kept);
        session.engine().keyChanges().watchers.add(kept, this);
    }

    public void unwatch() {
        if (!watched.isEmpty()) {
            watched.forEach(key -> session.engine().keyChanges().watchers.remove(key, this));
            watched = Set.of();
        }
        if (queue == null) {
            session.transactions.remove(this);
        }
        invalidated = false;
    }

    public void discard() {
        queue = null;
        unwatch();
        setQueuedBytes(0);
        refused = false;
    }

    /** Runs the queue as one unit at one moment, and replies with all its replies. */
    public void execute(EngineCall call) {
        List<Request> requests = requireNonNull(queue);
        Command[] commands = new Command[requests.size()];
        boolean wasInvalidated;
        try {
            if (refused) {
                throw new CommandException("EXECABORT Transaction discarded because of previous errors.");
            }
            for (int i = 0; i < commands.length; i++) {
                commands[i] = admit(requests.get(i));
            }
            // A key has changed if that has evicted it, or if its deadline has passed though nobody has looked.
            watched.forEach(key -> call.keys().find(key.database(), key.key(), Database.hash(key.key())));
            wasInvalidated = invalidated;
        } catch (CommandException refusal) {
            throw refused ? refusal : aborted(refusal);
        } finally {
            discard();
        }
        if (wasInvalidated) {
            call.reply().nilArray();
            return;
        }
        call.reply().array(commands.length);
        EngineCall inner = call.beginInnerUnit();
        for (int i = 0; i < commands.length; i++) {
            inner.runAlone(commands[i], requests.get(i));
            session.engine().journal().checkNotAbandoned();
        }
    }

    private Command admit(Request request) {
        CommandTable table = session.engine().catalog().commands();
        Command command = table.find(request);
        if (command == null) {
            throw table.unknown(request);
        }
        command.checkArity(request);
        session.engine().checkMayRun(command);
        return command;
    }

    static CommandException aborted(CommandException cause) {
        return new CommandException("EXECABORT Transaction discarded because of: "
                + cause.getMessage().replaceFirst("^ERR ", ""));
    }
}
