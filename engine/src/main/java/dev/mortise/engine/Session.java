package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.access.User;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.engine.clients.Profile;
import dev.mortise.engine.pubsub.Delivery;
import dev.mortise.engine.pubsub.Subscriber;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** One client's state, and its way into the engine. */
public final class Session {

    /** A batch stops once its replies are this large, so that they are sent while they are in the cache. */
    private static final int MAX_BATCH_OUTPUT = 256 * 1024;

    /** Its transactions that are open or watch keys. An embedded client has one for each thread. */
    final Set<Transaction> transactions = new HashSet<>();

    private final Engine engine;
    private final Subscriber subscriber = new Subscriber();
    private final long id;
    private int database;
    private int protocol = 2;
    private final Profile profile;
    private boolean closed;

    private @Nullable Condition arrival;
    private @Nullable ScriptCalls scriptCalls;

    Session(Engine engine, long id) {
        this(engine, id, new Profile(null, engine.recentMillis()));
    }

    Session(Engine engine, long id, Profile profile) {
        this.profile = profile;
        this.engine = engine;
        this.id = id;
    }

    public Outcome execute(Transaction transaction, Request request, ReplyBuffer out) {
        return execute(new Batch(this, transaction).fill(List.of(request)), out);
    }

    /**
     * Runs a batch's requests in order under one hold of the lock, and appends their replies. The caller
     * passes the batch in again, after it has dealt with the outcome, until it is done.
     */
    public Outcome execute(Batch batch, ReplyBuffer out) {
        engine.lock().lock();
        try {
            checkEngineOpen();
            if (closed) {
                return new Outcome(0, null, null, true);
            }
            batch.refresh();
            if (batch.keyCount() > 1 && batch.keys().needsLookahead()) {
                engine.lookAhead(List.of(batch));
            }
            return run(batch, out);
        } finally {
            engine.lock().unlock();
        }
    }

    /** A session for the commands that a handler running here invokes. */
    Session newInner() {
        Session inner = new Session(engine, id, profile);
        inner.database = database;
        inner.protocol = 3;
        return inner;
    }

    ScriptCalls scriptCalls() {
        if (scriptCalls == null) {
            scriptCalls = new ScriptCalls(this);
        }
        return scriptCalls;
    }

    private Outcome run(Batch batch, ReplyBuffer out) {
        EngineCall call = new EngineCall(engine, this, batch.transaction(), batch.keys(), out, EngineCall.Mode.CLIENT);
        Outcome.Span writeReplies = null;
        int outputLimit = out.position() + MAX_BATCH_OUTPUT;
        CompletableFuture<LateReply> laterReply;
        profile.isHeld = false;
        profile.lastActiveMillis = engine.recentMillis();
        mixMessagesInto(out);
        do {
            CompletableFuture<LateReply> hold = engine.holds().awaitedBy(batch.nextCommand(), batch.transaction(), out);
            if (hold != null) {
                profile.isHeld = true;
                call.meter().stop();
                return new Outcome(engine.journal().position(), writeReplies, hold, false);
            }
            int start = out.position();
            Command command = batch.nextCommand();
            noteCommand(command);
            boolean logged = batch.runNext(call);
            laterReply = call.laterReply();
            // What confirms a subscription counts as a message.
            if (profile.dropsReply() && (command == null || !command.name().endsWith("subscribe"))) {
                out.rewind(start);
                laterReply = laterReply == null
                        ? null
                        : laterReply.thenApply(late -> new LateReply(out.newBuffer(), late.logPosition(), false));
            }
            if (logged) {
                writeReplies = withReply(writeReplies, start, out.position());
            }
            engine.waiters().serve();
            mixMessagesInto(out);
        } while (!batch.isDone() && out.position() < outputLimit && !call.endsBatch() && !closed);
        call.meter().stop();
        return new Outcome(engine.journal().position(), writeReplies, laterReply, call.closesSession() || closed);
    }

    @SuppressWarnings("ReferenceEquality")
    private void noteCommand(@Nullable Command command) {
        if (command != null
                && command.name() != profile.lastCommand) { // Storing a reference costs more than comparing it.
            profile.lastCommand = command.name();
        }
    }

    /** Returns to the state of a new session. */
    public void reset() {
        stopListening();
        database = 0;
        protocol = isLocal() ? 3 : 2;
        profile.attributes.remove("name");
        profile.leavesKeysUntouched = profile.isNeverEvicted = false;
        profile.setReplies(true);
        profile.setUser(isLocal() ? User.TRUSTED : engine.acl().firstUser());
    }

    private void stopListening() {
        engine.channels().unsubscribeAll(subscriber);
        engine.tracking().stop(this);
        engine.insight().monitors().remove(this);
    }

    private static Outcome.@Nullable Span withReply(Outcome.@Nullable Span spans, int start, int end) {
        if (start == end) {
            return spans;
        }
        return spans != null && spans.end() == start
                ? new Outcome.Span(spans.start(), end, spans.replyCount() + 1, spans.previous())
                : new Outcome.Span(start, end, 1, spans);
    }

    /** Writes the messages that have arrived, and returns the position up to which the log must be safe before they go out. */
    public long takeMessages(ReplyBuffer out) {
        return engine.lock().call(() -> {
            mixMessagesInto(out);
            return engine.journal().position();
        });
    }

    private void mixMessagesInto(ReplyBuffer out) {
        // What follows a dropped message stays behind, and the connection is closed when it sees that.
        while (subscriber.hasMessages() && !isLocal() && !subscriber.hasOverflowed()) {
            out.startReply(protocol);
            requireNonNull(subscriber.poll()).writeTo(out);
        }
    }

    /** Returns the oldest message, or null if none comes in time or the session or the engine is closed. */
    public @Nullable Delivery takeMessage(long nanos, Durability durability) throws InterruptedException {
        Delivery next;
        long logPosition;
        engine.lock().lock();
        try {
            for (long left = nanos; !subscriber.hasMessages() && !closed && !engine.isClosed() && left > 0; ) {
                left = engine.lock().await(arrival(), left);
            }
            next = (Delivery) subscriber.poll();
            logPosition = engine.journal().position();
        } finally {
            engine.lock().unlock();
        }
        if (next != null) {
            durability.commit(logPosition);
        }
        return next;
    }

    private Condition arrival() {
        if (arrival == null) {
            arrival = engine.lock().newCondition();
            subscriber.onMessages(arrival::signalAll);
        }
        return arrival;
    }

    public void checkEngineOpen() {
        if (engine.isClosed()) {
            throw new IllegalStateException("Mortise is closed");
        }
    }

    /** Whether the client is in the same process, and takes its messages apart from its replies. */
    public boolean isLocal() {
        return profile.link == null;
    }

    /** Whether the client could not tell a reply from a message, and so may only manage its subscriptions. */
    public boolean onlyListens() {
        return subscriber.isSubscribed() && protocol == 2;
    }

    /** Ends its blocked commands, and returns whether there were any. */
    public boolean stopWaiting() {
        return engine.lock().call(() -> engine.waiters().unblock(id, "UNBLOCKED the client was closed"));
    }

    /** Ends the command that owes this reply with an error, if it is blocked. */
    public void stopWaiting(Future<LateReply> reply, String error) {
        engine.lock().run(() -> engine.waiters().unblock(id, reply, error));
    }

    /** Releases what the engine holds for the client. */
    public void close() {
        engine.lock().run(() -> {
            stopWaiting();
            List.copyOf(transactions).forEach(Transaction::discard);
            closed = true;
            if (arrival != null) {
                arrival.signalAll();
            }
            stopListening();
            if (isLocal()) { // A connection counts for as long as its socket holds replies.
                engine.clients().remove(this);
            }
        });
    }

    /** What {@code CLIENT LIST TYPE} and the limits on output go by. */
    public ClientType type() {
        return profile.type == ClientType.NORMAL && subscriber.isSubscribed() ? ClientType.PUBSUB : profile.type;
    }

    public Profile profile() {
        return profile;
    }

    public boolean isClosed() {
        return closed;
    }

    /** -1 outside a transaction. */
    public int queuedCount() {
        return transactions.stream().mapToInt(Transaction::queuedCount).max().orElse(-1);
    }

    public long queuedBytes() {
        return transactions.stream().mapToLong(Transaction::queuedBytes).sum();
    }

    public int watchedCount() {
        return transactions.stream().mapToInt(Transaction::watchedCount).sum();
    }

    /** Of the replies and messages that are on their way to the client. */
    public long unreadBytes() {
        return subscriber.pendingBytes()
                + profile.owedBytes.getAsLong()
                + (profile.link == null ? 0 : profile.link.outputBytes());
    }

    /** All that the client makes the server keep. */
    public long bufferedBytes() {
        return unreadBytes()
                + (transactions.isEmpty() ? 0 : queuedBytes())
                + (profile.link == null ? 0 : profile.link.inputBytes());
    }

    public Subscriber subscriber() {
        return subscriber;
    }

    Engine engine() {
        return engine;
    }

    public long id() {
        return id;
    }

    public int database() {
        return database;
    }

    public void select(int number) {
        database = number;
    }

    public int protocol() {
        return protocol;
    }

    public void setProtocol(int version) {
        protocol = version;
    }
}
