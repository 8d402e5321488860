package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Script;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.access.User;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.clients.Link;
import dev.mortise.engine.clients.Outlet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the commands of one client's scripts, a script at a time. They have a session of their own, so {@code SELECT} moves only them. */
final class ScriptCalls implements Script {
    /** Of what a script has written, which the log and the replicas get only at its end. */
    private static final long MAX_UNLOGGED_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final long PAUSE_PERIOD_NANOS = 2_000_000;

    private @Nullable CommandMeter meter;
    private final Engine engine;
    private final Session session;
    private final ObjectReplies replies = new ObjectReplies();
    private final EngineCall inner;
    private Set<Flag> flags = Set.of();
    private @Nullable CommandException lackOfMemory;
    private boolean hasWritten;
    private boolean isTimed;
    private long startNanos;
    private long pauseNanos;

    ScriptCalls(Session client) {
        this.engine = client.engine();
        this.session = client.newInner();
        this.inner = new EngineCall(
                engine, session, new Transaction(session), new BatchKeys(), replies, EngineCall.Mode.UNIT);
    }

    Script begin(EngineCall outer, Set<Flag> wanted) {
        if (!wanted.contains(Flag.ALLOW_STALE)) {
            engine.checkNotStale();
        }
        lackOfMemory = null;
        if (!wanted.contains(Flag.NO_WRITES)) {
            prepareForWrites(wanted);
        }
        flags = wanted;
        meter = outer.meter();
        hasWritten = isTimed = false;
        session.select(outer.database());
        inner.keys().time.freeze(outer.keys().now());
        outer.beginUnit();
        return this;
    }

    /** Keys are evicted now, since none may go between a script's read and its write. */
    private void prepareForWrites(Set<Flag> wanted) {
        try {
            engine.evictor().makeRoom();
        } catch (CommandException full) {
            lackOfMemory = wanted.contains(Flag.ALLOW_OOM) ? null : full;
        }
        if (wanted.contains(Flag.DECLARED)) {
            engine.journal().checkWritable();
            if (lackOfMemory != null) {
                throw lackOfMemory;
            }
        }
    }

    @Override
    public @Nullable Object invoke(int protocol, Object... words) {
        Request request = Request.of(words);
        Command command = engine.catalog().commands().find(request);
        Object reply;
        try {
            if (command == null) {
                throw new CommandException("ERR Unknown command called from script");
            }
            admit(command, request);
            session.setProtocol(protocol);
            long changesBefore = engine.journal().changeCount();
            inner.runAlone(command, request);
            hasWritten |= command.writes() && engine.journal().changeCount() != changesBefore;
            reply = replies.result();
            replies.clear();
        } catch (CommandException refusal) {
            engine.statistics().countError(requireNonNull(refusal.getMessage()));
            if (command != null) {
                command.counters().countRejection();
            }
            reply = refusal;
        }
        if (reply instanceof CommandException error) {
            requireNonNull(meter).noteCounted(requireNonNull(error.getMessage()));
        }
        return reply;
    }

    private void admit(Command command, Request request) {
        if (!command.acceptsWordCount(request.size())) {
            throw new CommandException("ERR Wrong number of args calling command from script");
        }
        if (!command.isInvocable()) {
            throw new CommandException("ERR This command is not allowed from script");
        }
        if (engine.refusesStaleReads() && !command.flags().contains(CommandFlag.LOADING)) {
            throw new CommandException("ERR Can not execute the command on a stale replica");
        }
        if (flags.contains(Flag.NO_WRITES)
                && (command.writes() || command.name().endsWith("publish"))) {
            throw new CommandException("ERR Write commands are not allowed from read-only scripts.");
        }
        if (!command.writes()) {
            return;
        }
        if (!hasWritten) { // Once it has, a refusal would leave a part of its work.
            engine.journal().checkWritable();
            if (command.grows() && lackOfMemory != null) {
                throw lackOfMemory;
            }
        }
        if (engine.journal().unloggedBytes() > MAX_UNLOGGED_BYTES) {
            throw new CommandException(
                    "OOM a script may write at most " + (MAX_UNLOGGED_BYTES >> 20) + " MB of commands");
        }
        if (command.grows()) {
            engine.keyspace().ledger().checkRoom();
        }
    }

    @Override
    public boolean isAllowed(Object... words) {
        Request request = Request.of(words);
        Command command = engine.catalog().commands().find(request);
        if (command == null || !command.acceptsWordCount(request.size())) {
            throw new CommandException(
                    command == null
                            ? "ERR Invalid command passed to server.acl_check_cmd()"
                            : "ERR Wrong number of args for server.acl_check_cmd()");
        }
        User user = session.profile().user();
        return user.isUnrestricted() || user.denial(command, request) == null;
    }

    @Override
    public boolean hasWritten() {
        return hasWritten;
    }

    @Override
    public boolean checkpoint() {
        long now = System.nanoTime();
        if (!isTimed) { // Most scripts end before their first checkpoint, and never read the clock.
            isTimed = true;
            startNanos = pauseNanos = now;
        }
        long threshold = engine.watchdog().thresholdNanos();
        if (threshold == 0 || now - startNanos < threshold || now - pauseNanos < PAUSE_PERIOD_NANOS) {
            return true;
        }
        if (!engine.lock().isPaused()) {
            LoggerFactory.getLogger(ScriptCalls.class)
                    .warn(
                            "A script of {} has run past 'busy-reply-threshold'. Other clients get -BUSY until it ends",
                            session.profile().address());
        }
        Link link = session.profile().link;
        engine.lock().pause(link instanceof Outlet outlet ? outlet::serveOthers : () -> {});
        pauseNanos = System.nanoTime();
        boolean mustEnd = switch (engine.haste()) {
            case NONE -> false;
            case IF_UNWRITTEN -> !hasWritten;
            case IF_NOTHING_IS_LOST -> !hasWritten || engine.journal().hasFile();
            case ALWAYS -> true;
        };
        if (mustEnd && hasWritten) {
            engine.journal().abandonTransaction();
        }
        return !mustEnd;
    }

    @Override
    public void close() {
        inner.forgetRequest();
        engine.lock().endPause();
    }
}
