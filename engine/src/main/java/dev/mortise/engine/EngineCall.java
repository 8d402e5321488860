package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.DataType;
import dev.mortise.api.Handler;
import dev.mortise.api.Keys;
import dev.mortise.api.Reply;
import dev.mortise.api.Scripts;
import dev.mortise.api.SettingValues;
import dev.mortise.api.Wait;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the commands of one batch, and is the {@link Call} that their handlers see. The engine's own commands, which
 * belong to no type, reach the rest of the engine through it.
 */
public final class EngineCall implements Call {
    private static final Logger LOG = LoggerFactory.getLogger(EngineCall.class);
    private static final String CANNOT_BE_LOGGED =
            "MISCONF The command left a value that cannot be logged; see the server's log";

    private static final Command READING_TASK = Command.ofTasks(CommandFlag.READONLY);
    static final Command WRITING_TASK = Command.ofTasks(CommandFlag.WRITE);

    /** On whose behalf commands run. */
    enum Mode {
        CLIENT,
        /** A blocked command, whose key is ready. */
        RETRY,
        /** A command that needs no admission of its own: one of a transaction, or one that a handler invokes. */
        UNIT,
        REPLAY
    }

    private final Engine engine;
    private final Session session;
    private final Transaction transaction;
    private final ReplyBuffer out;
    private final Mode mode;
    private final Effects effects;
    private final CallEvents events;
    private final KeyAccess keys;
    private final CommandMeter meter;
    private final BooleanSupplier hasBegunChanges;
    private final ArgumentCursor arguments = new ArgumentCursor();
    private @Nullable Wait wait;
    private @Nullable Consumer<Waiter> onBlocked;
    private @Nullable CompletableFuture<LateReply> laterReply;
    private @Nullable NestedCalls nested;
    private @Nullable EngineCall inner;

    private @Nullable Task task;

    /** Whether the command has logged others, or changes of its own ahead of them. */
    private boolean ranUnit;

    private boolean ownsUnit;
    private boolean closesSession;

    EngineCall(
            Engine engine, Session session, Transaction transaction, BatchKeys batchKeys, ReplyBuffer out, Mode mode) {
        this.engine = engine;
        this.session = session;
        this.transaction = transaction;
        this.out = out;
        this.mode = mode;
        this.effects = new Effects(engine.journal(), engine.keyChanges(), session.profile());
        this.events = new CallEvents(engine.keyspaceEvents());
        this.keys = new KeyAccess(engine, session, batchKeys, effects, events, mode == Mode.REPLAY);
        this.hasBegunChanges = () -> keys.hasBegunChanges() || (nested != null && ranUnit);
        this.meter = new CommandMeter(engine, session.profile());
    }

    /** Adapts the handler of one of the engine's own commands. */
    public static Handler handler(Consumer<EngineCall> handler) {
        return call -> handler.accept((EngineCall) call);
    }

    /** Runs a request and leaves exactly one reply, whatever its handler does. Returns whether it was logged. */
    boolean run(@Nullable Command command, Request request) {
        int replyStart = out.startReply(session.protocol());
        int database = session.database();
        long logPosition = engine.journal().position();
        if (engine.catalog().hasListeners()
                && command != null
                && !command.flags().contains(CommandFlag.ADMIN)) {
            ownsUnit = engine.journal().beginTransaction(); // It takes what the listeners write.
        }
        boolean admitted = false;
        try {
            if (command == null) {
                transaction.refuse();
                throw engine.catalog().commands().unknown(request);
            }
            admitted = admit(command, request);
            if (admitted) {
                handle(command, request, replyStart);
            }
        } catch (Throwable failure) {
            fail(replyStart, request, failure);
        }
        boolean changed = effects.changeCount() > 0;
        if (changed && !engine.journal().record(database, requireNonNull(command), request, effects)) {
            replaceReply(replyStart, new CommandException(CANNOT_BE_LOGGED));
        }
        if (admitted && (engine.tracking().isOn() || engine.insight().monitors().isOn())) {
            tellObservers(requireNonNull(command), request);
        }
        changed |= ranUnit;
        finish(changed);
        return changed && engine.journal().position() != logPosition;
    }

    private void tellObservers(Command command, Request request) {
        engine.tracking().afterCommand(session, command, request, mode == Mode.UNIT || transaction.isOpen());
        if (task == null && (mode == Mode.CLIENT || mode == Mode.UNIT)) {
            engine.insight().monitors().afterCommand(session, command, request);
        }
    }

    private void finish(boolean changed) {
        events.finish(changed);
        effects.clear();
        keys.freeTemporaries();
        if (nested != null) {
            nested = null;
        }
        boolean outermost = keys.depth() == 0;
        if (outermost) {
            engine.tasks().deliverEvents();
        }
        if (ownsUnit) {
            engine.journal().endTransaction();
        }
        if (outermost) {
            engine.keyspace().ledger().freeUnreferenced();
        }
        ranUnit = ownsUnit = false;
    }

    /** Returns whether it was logged. Its failure is left in the task. */
    boolean runTask(boolean writes, Task next) {
        task = next;
        boolean logged = run(writes ? WRITING_TASK : READING_TASK, Task.REQUEST);
        task = null;
        return logged;
    }

    /** As {@link #run}, for a command outside a batch. */
    boolean runAlone(Command command, Request request) {
        meter.beginAlone(command);
        boolean logged = run(command, request);
        meter.end();
        meter.stop();
        return logged;
    }

    /** Returns a call whose commands add their replies to this one's, see one time, and are logged as one. */
    EngineCall beginInnerUnit() {
        if (inner == null) {
            inner = new EngineCall(engine, session, transaction, new BatchKeys(), out, Mode.UNIT);
        }
        inner.keys.time.freeze(keys.now());
        beginUnit();
        return inner;
    }

    void beginUnit() {
        ranUnit = true;
        ownsUnit |= engine.journal().beginTransaction();
    }

    /** Logs what the handler has changed so far, as the command that it invokes may depend on that. */
    void beforeNestedWrite() {
        beginUnit();
        effects.markResultOnly(); // A replay of the handler would invoke the command again.
        if (!effects.changedKeys().isEmpty() || !effects.changedStates().isEmpty()) {
            boolean logged = engine.journal().record(session.database(), WRITING_TASK, Task.REQUEST, effects);
            effects.clearChanges();
            if (!logged) {
                throw new CommandException(CANNOT_BE_LOGGED);
            }
        }
    }

    /** A prefetcher's fault is no reason to fail a command. */
    void prefetch(Request request, LongSupplier loads) {
        try {
            keys.start(false, request);
            engine.lookahead().sink += loads.getAsLong();
        } catch (RuntimeException e) {
            LOG.error("The prefetcher of {} failed", request.word(0).quoted(), e);
        }
    }

    /** Returns false if the command was queued. */
    private boolean admit(Command command, Request request) {
        keys.guardBy(
                session.profile().user().isUnrestricted() || task != null
                        ? null
                        : Admission.authorize(session, transaction, command, request),
                command,
                request);
        if (mode == Mode.UNIT || mode == Mode.REPLAY) {
            command.checkArity(request);
        } else if (task != null) {
            engine.checkMayRun(command);
        } else if (!Admission.admit(session, transaction, command, request)) {
            meter.postpone();
            out.status("QUEUED");
            return false;
        }
        if (task == null && mode != Mode.REPLAY) {
            meter.admit(request);
        }
        return true;
    }

    private void handle(Command command, Request request, int replyStart) {
        command.checkIntegers(request);
        arguments.start(command, request);
        keys.start(command.writes(), request);
        events.start(command);
        out.startLimit(hasBegunChanges);
        if (task == null) {
            command.handler().handle(this);
        } else {
            effects.markUnrepeatable();
            task.handler.handle(this);
        }
        boolean replyWasDropped = out.endLimit();
        if (!out.isComplete() && task == null && laterReply == null && wait == null) {
            throw new IllegalStateException(
                    out.position() == replyStart
                            ? "the handler wrote no reply"
                            : "the handler wrote fewer replies than it announced");
        }
        keys.commit();
        if (replyWasDropped) {
            replaceReply(
                    replyStart, new CommandException("ERR the command has run, but its reply is too large to send"));
        }
        if (wait != null) {
            out.rewind(replyStart);
            meter.postpone();
        }
        if (wait != null && mode == Mode.CLIENT) {
            Waiter waiter = new Waiter(session, command, request, wait, out);
            engine.waiters().add(waiter);
            laterReply = waiter.reply;
            if (onBlocked != null) {
                onBlocked.accept(waiter);
            }
        }
    }

    private void fail(int replyStart, Request request, Throwable failure) {
        wait = null;
        out.endLimit();
        effects.markFailed();
        keys.abort(ranUnit);
        if (task != null || failure instanceof CommandException) {
            replaceReply(replyStart, failure);
            return;
        }
        LOG.error("The handler of {} failed", request.word(0).quoted(), failure);
        String code = failure instanceof OutOfMemoryError ? "OOM" : "ERR";
        replaceReply(
                replyStart,
                new CommandException(code + " the '" + arguments.command() + "' command failed: " + failure));
    }

    private void replaceReply(int replyStart, Throwable failure) {
        if (task != null) {
            task.failure = failure;
            return;
        }
        String error = requireNonNull(failure.getMessage());
        meter.fail(error);
        out.rewind(replyStart);
        out.error(error);
    }

    @Override
    public Arguments args() {
        return arguments;
    }

    @Override
    public KeyAccess keys() {
        return keys;
    }

    @Override
    public Reply reply() {
        return out;
    }

    @Override
    public int database() {
        return session.database();
    }

    @Override
    public <T> T state(DataType<T> type) {
        T state = engine.states().get(type, false);
        return state == null ? keys.newTemporary(type) : state;
    }

    @Override
    public <T> T changeState(DataType<T> type) {
        keys.checkWritable();
        T state = requireNonNull(engine.states().get(type, true));
        effects.stateChanged(type);
        return state;
    }

    @Override
    public @Nullable Object invoke(Object... words) {
        effects.markUnrepeatable();
        if (nested == null) {
            nested = new NestedCalls(this);
        }
        return nested.invoke(Request.of(words));
    }

    @Override
    public Scripts scripts() {
        return new CallScripts(this, engine);
    }

    @Override
    public SettingValues settings() {
        return engine.catalog().settings();
    }

    @Override
    public boolean isReplay() {
        return mode == Mode.REPLAY;
    }

    @Override
    public long now() {
        effects.markUnrepeatable();
        return keys.now();
    }

    @Override
    public RandomGenerator random() {
        effects.markUnrepeatable();
        return engine.random();
    }

    @Override
    public void logAs(Object... words) {
        effects.logAs(words);
    }

    @Override
    public void logResult() {
        effects.markResultOnly();
    }

    @Override
    public boolean block(Wait wanted) {
        wait = (mode == Mode.CLIENT || mode == Mode.RETRY) && task == null ? wanted : null;
        return isBlocked();
    }

    /**
     * Blocks until something outside the keyspace happens or the time is up, and then replies under the lock. A transaction
     * replies at once. The event is cancelled when nobody waits for it any more.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void blockUntil(CompletableFuture<?> event, long timeoutMillis, Consumer<Reply> reply) {
        if (event.isDone() || !block(new Wait(null, List.of(), timeoutMillis, false, null, Keys.NO_DEADLINE))) {
            event.cancel(false);
            reply.accept(out);
            return;
        }
        onBlocked = waiter -> {
            waiter.whenOver = reply;
            waiter.reply.thenRun(() -> event.cancel(false));
            event.thenRun(() -> engine.waiters().endWait(waiter));
        };
    }

    @Nullable
    Wait awaited() {
        return wait;
    }

    boolean isBlocked() {
        return wait != null;
    }

    @Override
    public void event(DataType<?> type, String name, Bytes key) {
        events.announce(type, name, session.database(), key);
    }

    public CallEvents events() {
        return events;
    }

    public Transaction transaction() {
        return transaction;
    }

    public Engine engine() {
        return engine;
    }

    public Session session() {
        return session;
    }

    /** Starts a reply in the protocol that the session has now. A few commands have several, or change the protocol. */
    public Reply startReply() {
        out.startReply(session.protocol());
        return out;
    }

    /** Records a change to whole databases, so that the command is logged. */
    public void databaseChanged(long keyCount) {
        effects.databaseChanged(keyCount);
    }

    /**
     * Replies {@code OK} once work on another thread is done, or with its error. The session waits, and others go on. A transaction cannot wait.
     */
    public void replyWhenDone(CompletableFuture<?> work) {
        if (mode != Mode.CLIENT || (work.isDone() && !work.isCompletedExceptionally())) {
            out.ok();
        } else {
            laterReply = LateReply.after(work, out, session.protocol());
        }
    }

    /** Ends the session after this command's reply. */
    public void closeSession() {
        closesSession = true;
    }

    /** A call that is kept must keep neither a large request nor a module's classes alive. */
    void forgetRequest() {
        keys.forgetRequest();
        arguments.forget();
        if (inner != null) {
            inner = null;
        }
    }

    CommandMeter meter() {
        return meter;
    }

    boolean endsBatch() {
        return closesSession || laterReply != null;
    }

    @Nullable
    CompletableFuture<LateReply> laterReply() {
        return laterReply;
    }

    boolean closesSession() {
        return closesSession;
    }
}
