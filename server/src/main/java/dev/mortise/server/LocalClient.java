package dev.mortise.server;

import static java.util.Objects.requireNonNull;

import dev.mortise.Client;
import dev.mortise.Message;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Caller;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.engine.LateReply;
import dev.mortise.engine.ObjectReplies;
import dev.mortise.engine.Outcome;
import dev.mortise.engine.Session;
import dev.mortise.engine.Task;
import dev.mortise.engine.pubsub.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs commands on the caller's thread. */
final class LocalClient implements Client {
    private final Session session;
    private final Durability durability;

    @SuppressWarnings("ThreadLocalUsage") // Each client has its own, and it goes with the client.
    private final ThreadLocal<Caller> callers;

    private volatile boolean closed;

    LocalClient(Engine engine, Durability durability) {
        this.session = engine.openSession();
        this.durability = durability;
        this.callers = ThreadLocal.withInitial(() -> new Caller(session));
        session.setProtocol(3);
    }

    @Override
    public @Nullable Object call(Object... words) {
        checkOpen();
        Caller caller = callers.get();
        Request request = Request.of(words);
        Outcome outcome = caller.execute(request);
        while (caller.wasHeld()) {
            awaitEndOfHold(outcome);
            outcome = caller.execute(request);
        }
        commit(outcome.logPosition(), outcome.writeReplies() != null);
        CompletableFuture<LateReply> laterReply = outcome.laterReply();
        Object result;
        if (laterReply == null) {
            result = caller.takeReply();
        } else {
            LateReply late = await(laterReply);
            commit(late.logPosition(), late.logged());
            result = ((ObjectReplies) late.reply()).result();
        }
        if (outcome.closes()) {
            close();
        }
        if (result instanceof CommandException error) {
            throw new CallFailure(error.getMessage());
        }
        return result;
    }

    @Override
    public <R extends @Nullable Object> R read(Function<Call, R> function) {
        return apply(function, false);
    }

    @Override
    public <R extends @Nullable Object> R write(Function<Call, R> function) {
        return apply(function, true);
    }

    private <R extends @Nullable Object> R apply(Function<Call, R> function, boolean writes) {
        checkOpen();
        List<R> result = new ArrayList<>(1);
        Task task = new Task(call -> result.add(function.apply(call)));
        Caller caller = callers.get();
        Outcome outcome = caller.execute(task, writes);
        while (caller.wasHeld()) {
            awaitEndOfHold(outcome);
            outcome = caller.execute(task, writes);
        }
        commit(outcome.logPosition(), outcome.writeReplies() != null);
        task.checkSucceeded();
        return result.getFirst();
    }

    private static void awaitEndOfHold(Outcome outcome) {
        try {
            requireNonNull(outcome.laterReply()).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("UNBLOCKED the thread was interrupted");
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("this client is closed");
        }
    }

    private void commit(long logPosition, boolean logged) {
        if (!durability.commit(logPosition) && logged) {
            throw new CommandException(Durability.OUTCOME_UNKNOWN);
        }
    }

    /** If the command is served as the interrupt comes, its reply still counts, so nothing that it took is lost. */
    private LateReply await(CompletableFuture<LateReply> reply) {
        if (closed) {
            session.stopWaiting();
        }
        try {
            return reply.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            session.stopWaiting(reply, "UNBLOCKED the thread was interrupted");
            return reply.join();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public @Nullable Message nextMessage(Duration timeout) throws InterruptedException {
        if (session.subscriber().hasOverflowed()) {
            close();
        }
        checkOpen();
        Delivery next = session.takeMessage(TimeUnit.NANOSECONDS.convert(timeout), durability);
        if (next == null) {
            checkOpen();
            session.checkEngineOpen();
            return null;
        }
        return new Message(next.subscribed(), next.channel(), next.payload());
    }

    @Override
    public void close() {
        closed = true;
        callers.remove();
        session.close();
    }

    /** An error reply with the caller's stack, which a handler's exception is spared. */
    private static final class CallFailure extends CommandException {
        CallFailure(String message) {
            super(message, true);
        }
    }
}
