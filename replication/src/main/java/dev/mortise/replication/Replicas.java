package dev.mortise.replication;

import dev.mortise.api.Bytes;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Session;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.engine.clients.Outlet;
import dev.mortise.persistence.Transfers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicas of a server: letting them in, keeping the changes that they need, and dropping those that fail. */
final class Replicas {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

    /** What the heap can spare for changes, whatever the settings say. */
    private static final long MAX_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 6;

    final ChangeStream stream = new ChangeStream(this::wakeAll, this::trimBacklog);

    long fullSyncs;
    long partialSyncs;
    long refusedPartialSyncs;

    private final Engine engine;
    private final Transfers transfers;
    private final ReplicationSettings settings;
    private final Supplier<StreamStart> streamStart;
    private final List<Replica> replicas = new ArrayList<>();
    private long secondsAlone;
    private long secondsSincePing;

    Replicas(Engine engine, Transfers transfers, ReplicationSettings settings, Supplier<StreamStart> streamStart) {
        this.engine = engine;
        this.transfers = transfers;
        this.settings = settings;
        this.streamStart = streamStart;
    }

    List<Replica> all() {
        for (Replica gone :
                replicas.stream().filter(replica -> replica.session.isClosed()).toList()) {
            replicas.remove(gone);
            LOG.info("The replica {} has left", gone.wishes.address());
        }
        return List.copyOf(replicas);
    }

    @Nullable
    Replica of(Session session) {
        return replicas.stream()
                .filter(replica -> replica.session.id() == session.id())
                .findAny()
                .orElse(null);
    }

    /** Makes a client a replica, which has the history of this id up to an offset. The id is null for {@code SYNC}. */
    void admit(Session session, Outlet outlet, @Nullable Bytes id, long offset) {
        Replica replica = new Replica(session, outlet, id != null, engine.lock(), stream);
        session.profile().type = ClientType.REPLICA;
        session.profile().setReplies(false);
        // What the backlog holds anyway costs nothing.
        session.profile().owedBytes = () -> replica.backlog() > backlogSize() ? replica.backlog() : 0;
        replicas.add(replica);
        if (id != null
                && stream.isKept()
                && stream.history.includes(id, offset)
                && offset >= backlogStart()
                && offset <= stream.offset()) {
            partialSyncs++;
            LOG.info(
                    "The replica {} goes on from offset {}, {} bytes behind",
                    replica.wishes.address(),
                    offset,
                    stream.offset() - offset);
            replica.say("+CONTINUE" + (replica.wishes.takesNewId() ? " " + stream.history.id() : "") + "\r\n");
            replica.position = offset;
            replica.state = Replica.State.ONLINE;
            replica.awaitsOwnTransfer = replica.awaitsHeader = false;
            replica.wake();
        } else {
            fullSyncs++;
            refusedPartialSyncs += id == null || id.is("?") ? 0 : 1;
            LOG.info("The replica {} needs all the data", replica.wishes.address());
            startTransfers();
        }
    }

    long backlogSize() {
        return Math.min(settings.backlogSize.get(), MAX_KEPT_BYTES);
    }

    long backlogStart() {
        return Math.max(stream.backlog().start(), stream.offset() - backlogSize());
    }

    private void wakeAll() {
        for (int i = 0; i < replicas.size(); i++) {
            replicas.get(i).wake();
        }
    }

    private void trimBacklog() {
        long needed = backlogStart();
        for (Replica replica : replicas) {
            if (replica.backlog() > MAX_KEPT_BYTES && !replica.session.isClosed()) {
                drop(replica, "it has fallen further behind than the Java heap can hold");
            }
            needed = replica.session.isClosed() ? needed : Math.min(needed, replica.position);
        }
        stream.backlog().dropBefore(needed);
    }

    /** Those that wait together share a snapshot. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void startTransfers() {
        for (Replica first : all()) {
            if (first.awaitsOwnTransfer
                    && System.nanoTime() - first.arrivalNanos
                            >= TimeUnit.SECONDS.toNanos(settings.syncDelaySeconds.get())) {
                FullSync sync = new FullSync(engine, this, first.wishes, settings.timeoutSeconds);
                sync.gather();
                transfers
                        .send(sync)
                        .whenComplete((result, failure) -> engine.lock().run(() -> sync.end(failure)));
            }
        }
    }

    /** Call it at the cut of a snapshot for replicas. */
    StreamStart cut() {
        if (!stream.isKept()) {
            stream.restart(History.randomId(), stream.offset());
            engine.journal().replicateTo(stream);
        }
        return streamStart.get();
    }

    void drop(Replica replica, String reason) {
        if (!replica.session.isClosed()) {
            LOG.warn("Closing the connection to the replica {}: {}", replica.wishes.address(), reason);
            engine.clients().kill(replica.session);
        }
    }

    void dropAll(String reason) {
        all().forEach(replica -> drop(replica, reason));
    }

    /** How many have reported lately enough to count for {@code min-replicas-to-write}. */
    long healthyCount() {
        return all().stream()
                .filter(replica -> replica.isFollowing() && replica.silentSeconds() <= settings.maxLagSeconds.get())
                .count();
    }

    /** Call it once a second. */
    void supervise() {
        List<Replica> present = all();
        for (Replica replica : present) {
            if (replica.awaitsHeader) {
                replica.say("\n");
            } else if (replica.state != Replica.State.TRANSFERRING
                    && replica.reports
                    && replica.silentSeconds() > settings.timeoutSeconds.get()) {
                drop(replica, "it has been silent for longer than 'repl-timeout'");
            }
        }
        startTransfers();
        trimBacklog();
        if (engine.isReplica() || !stream.isKept()) {
            secondsAlone = 0;
            return;
        }
        secondsAlone = present.isEmpty() ? secondsAlone + 1 : 0;
        if (settings.backlogSeconds.get() > 0 && secondsAlone > settings.backlogSeconds.get()) {
            engine.journal().replicateTo(null);
            stream.abandon();
        } else if (!present.isEmpty() && ++secondsSincePing >= settings.pingSeconds.get()) {
            secondsSincePing = 0;
            stream.signal("PING");
        }
    }
}
