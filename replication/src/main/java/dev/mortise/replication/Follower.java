package dev.mortise.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Replacement;
import dev.mortise.engine.Session;
import dev.mortise.engine.StreamReplayer;
import dev.mortise.engine.Threads;
import dev.mortise.engine.access.User;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.persistence.Persistence;
import dev.mortise.persistence.Transfers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that keeps a replica in step with one primary. Whatever goes wrong, it keeps the data, says why, and tries again. */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    /** A snapshot costs the primary much, and one that is refused for its contents will be again. */
    private static final long PAUSE_AFTER_REFUSAL_MILLIS = 30_000;

    /** Under the names of {@code ROLE}. */
    enum State {
        CONNECT,
        CONNECTING,
        SYNC,
        CONNECTED
    }

    /** What outlasts a change of primary. */
    record Shared(
            Engine engine,
            Persistence persistence,
            ReplicationSettings settings,
            Replicas replicas,
            StreamReplayer replayer,
            Network network,
            Runnable onStateChange) {}

    private record Applied(long offset, long logPosition) {
        static final Applied NOTHING = new Applied(-1, 0);
    }

    final Address primary;

    private final Shared shared;
    private final Engine engine;
    private final ChangeStream stream;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private State state = State.CONNECT;
    private @Nullable PrimaryLink link;
    private @Nullable Replacement incoming;
    private @Nullable String problem;
    private @Nullable Long downSinceNanos;

    /** As of the last change that the stream has. A transaction may write on after its {@code REPLICAOF}. */
    private long changeCount;

    /** Whether the next command is one that could not be applied. The link counts as down until it has been. */
    private boolean stuck;

    private boolean diverged;

    // Only its own thread uses these.
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private Applied unsynced = Applied.NOTHING;
    private long syncedOffset = -1;
    private int refusals;

    Follower(Address primary, Shared shared) {
        this.primary = primary;
        this.shared = shared;
        this.engine = shared.engine;
        this.stream = shared.replicas.stream;
        this.changeCount = engine.journal().changeCount();
    }

    void start() {
        Threads.named("follower").newThread(this::run).start();
    }

    /** From here on it changes nothing. */
    void stop() {
        stopped.countDown();
        checkForStrayWrites();
        hangUp();
    }

    private void hangUp() {
        if (link != null) {
            link.close();
        }
        if (incoming != null) {
            incoming.discard();
        }
        link = null;
        incoming = null;
    }

    State state() {
        return state;
    }

    /** Whether its data is known to differ from what the primary's ever was. */
    boolean hasDiverged() {
        return diverged;
    }

    /** Why the link is down, if that is known. */
    @Nullable
    String problem() {
        return problem;
    }

    /** -1 without a connection. */
    long silentSeconds() {
        return link == null || state != State.CONNECTED ? -1 : link.silentSeconds();
    }

    /** -1 if it has never been up. */
    long downSeconds() {
        return downSinceNanos == null ? -1 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - downSinceNanos);
    }

    long bytesReceived() {
        return link == null ? 0 : link.bytesReceived();
    }

    private void run() {
        try {
            do {
                try {
                    attempt();
                } catch (IOException | RuntimeException | OutOfMemoryError e) {
                    engine.lock().run(() -> fail(e));
                    pauseMillis = e instanceof UnsupportedDataException && refusals++ > 0
                            ? PAUSE_AFTER_REFUSAL_MILLIS
                            : Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
                }
            } while (!stopped.await(pauseMillis, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void fail(Throwable failure) {
        hangUp();
        if (stopped.getCount() == 0) {
            return;
        }
        Throwable cause =
                failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
        String reason = cause instanceof MalformedDataException
                ? "its snapshot cannot be loaded: " + cause.getMessage()
                : cause instanceof UnknownHostException
                        ? "the host is unknown"
                        : requireNonNullElse(cause.getMessage(), cause.toString());
        if (!reason.equals(problem)) {
            LOG.warn(
                    "Cannot follow the primary {}: {}. The data here is kept, and the link will be tried again",
                    primary,
                    reason);
        }
        problem = reason;
        setState(State.CONNECT);
    }

    private void setState(State next) {
        if (state == State.CONNECTED && next != State.CONNECTED) {
            downSinceNanos = System.nanoTime();
        } else if (state != State.CONNECTED && next == State.CONNECTED) {
            LOG.info("Following the primary {} from offset {}", primary, stream.offset());
            problem = null;
        }
        state = next;
        shared.onStateChange.run();
    }

    /** Runs a step under the engine's lock, unless the server has taken another role or primary. */
    private <T> T step(Supplier<T> action) {
        return engine.lock().callInBackground(() -> {
            if (stopped.getCount() == 0) {
                throw new CancellationException();
            }
            return action.get();
        });
    }

    private void attempt() throws IOException {
        PrimaryLink opened =
                new PrimaryLink(shared.network.sockets().create(), primary, shared.settings.timeoutSeconds);
        Handshake.Full place;
        try {
            place = step(() -> beginAttempt(opened)).orElse(null);
        } catch (CancellationException e) {
            opened.close();
            throw e;
        }
        opened.connect();
        Handshake.introduce(opened, shared.settings, shared.network.ownPort().getAsInt());
        switch (Handshake.ask(opened, place)) {
            case Handshake.Full full -> takeSnapshot(opened, full);
            case Handshake.Partial partial -> step(() -> continueAs(partial.id()));
        }
        Session session = step(() -> {
            Session listed = engine.openSession(opened);
            listed.profile().type = ClientType.MASTER;
            listed.profile().setUser(User.TRUSTED);
            return listed;
        });
        try {
            follow(opened);
        } finally {
            engine.lock().run(() -> engine.clients().kill(session));
        }
    }

    private Optional<Handshake.Full> beginAttempt(PrimaryLink opened) {
        link = opened;
        setState(State.CONNECTING);
        checkForStrayWrites();
        return stream.isKept()
                ? Optional.of(new Handshake.Full(stream.history.id(), stream.offset()))
                : Optional.empty();
    }

    private void checkForStrayWrites() {
        if (changeCount >= 0 && changeCount != engine.journal().changeCount()) {
            abandonHistory();
        }
        changeCount = -1;
    }

    private void abandonHistory() {
        shared.replicas.dropAll("this server must take all its data anew");
        stream.abandon();
    }

    private boolean continueAs(String id) {
        if (!id.equals(stream.history.id())) {
            stream.history.continueAs(id, stream.offset());
            shared.replicas.dropAll("it must learn the id of the new primary");
        }
        setState(stuck ? State.SYNC : State.CONNECTED);
        return true;
    }

    private void takeSnapshot(PrimaryLink from, Handshake.Full full) throws IOException {
        Replacement replacement = step(() -> {
            setState(State.SYNC);
            incoming = new Replacement(engine);
            return incoming;
        });
        from.beatWith(from::sendBlankLine);
        String header = from.readLine();
        if (!header.matches("\\$(EOF:.{40}|\\d{1,18})")) {
            throw Handshake.unexpected("PSYNC", header);
        }
        long size = header.startsWith("$EOF:") ? -1 : Long.parseLong(header.substring(1));
        InputStream in = size < 0
                ? new MarkedInput(from.in, header.substring("$EOF:".length()).getBytes(ISO_8859_1))
                : new SizedInput(from.in, size);
        Transfers transfers = shared.persistence.transfers();
        StreamStart start = StreamStart.of(transfers.load(in, size, replacement));
        in.transferTo(OutputStream.nullOutputStream());
        CompletableFuture<?> installed = step(() -> {
            shared.replicas.dropAll("this server has taken all its data anew");
            return transfers.replaceData(() -> install(replacement, full, start));
        });
        while (!installed.isDone()) {
            from.beatIfDue();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        installed.join();
        refusals = 0;
        syncedOffset = -1;
        unsynced = Applied.NOTHING;
    }

    private void install(Replacement replacement, Handshake.Full full, StreamStart start) {
        if (start.database() >= engine.keyspace().databaseCount()) {
            throw new UnsupportedDataException(
                    "the changes go on in database " + start.database() + ", which the setting 'databases' leaves out");
        }
        replacement.install();
        shared.replayer.restartIn(start.database(), start.marks());
        stream.restart(full.id(), full.offset());
        stuck = diverged = false;
        LOG.info("Loaded {} keys from the primary {}", engine.keyspace().keyCount(), primary);
        setState(State.CONNECTED);
    }

    private void follow(PrimaryLink from) throws IOException {
        from.beatWith(() -> report(from));
        report(from);
        UnitReader reader = new UnitReader(from.in);
        while (true) {
            reader.read();
            boolean asked = false;
            for (List<Request> requests = reader.next(); !requests.isEmpty(); requests = reader.next()) {
                asked |= apply(requests);
            }
            pauseMillis = FIRST_PAUSE_MILLIS / 2;
            if (asked) {
                report(from);
            } else {
                commit();
            }
        }
    }

    /** Returns whether the primary has asked for a report. */
    private boolean apply(List<Request> requests) throws IOException {
        Supplier<StreamReplayer.Result> replay = shared.replayer.prepare(requests);
        String failure = step(() -> record(requests, replay.get())).problem();
        if (failure != null) {
            throw new IOException(failure);
        }
        return requests.stream()
                .anyMatch(request -> request.length(0) == 8 && request.word(0).is("REPLCONF"));
    }

    private StreamReplayer.Result record(List<Request> requests, StreamReplayer.Result result) {
        for (int i = 0; i < result.applied(); i++) {
            stream.appendRaw(requests.get(i));
        }
        stream.endUnit();
        stuck = result.problem() != null;
        if (result.diverged()) {
            diverged = true;
            abandonHistory();
        } else if (!stuck && state != State.CONNECTED) {
            setState(State.CONNECTED);
        }
        return result;
    }

    /** Makes what has been applied as safe as a client's writes would be. */
    private Applied commit() throws IOException {
        Applied applied =
                step(() -> new Applied(stream.offset(), engine.journal().position()));
        if (!shared.persistence.commit(applied.logPosition)) {
            throw new IOException("the log here cannot be written");
        }
        return applied;
    }

    private void report(PrimaryLink to) throws IOException {
        Applied applied = commit();
        boolean allSynced = shared.persistence.isSynced(applied.logPosition);
        if (allSynced || unsynced.offset < 0 || shared.persistence.isSynced(unsynced.logPosition)) {
            syncedOffset = (allSynced ? applied : unsynced).offset;
            unsynced = applied;
        }
        to.send("REPLCONF", "ACK", applied.offset, "FACK", syncedOffset);
    }
}
