package dev.mortise.replication;

import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Holds;
import dev.mortise.engine.StreamReplayer;
import dev.mortise.persistence.Persistence;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives an engine a role: a primary that replicas may follow, or a replica, which may have replicas of its own. */
public final class Replication {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);

    final ReplicationSettings settings;
    final Replicas replicas;
    final Confirmations confirmations;

    private final Engine engine;
    private final Follower.Shared shared;
    private @Nullable Follower follower;
    private boolean stopping;
    private boolean closed;

    /** Registers the settings, the commands and the lines of {@code INFO}. */
    public Replication(Engine engine, Persistence persistence, Network network) {
        this.engine = engine;
        Registry registry = engine.catalog().builtIns();
        settings = new ReplicationSettings(registry, this::updateGuards);
        replicas = new Replicas(engine, persistence.transfers(), settings, this::streamStart);
        confirmations = new Confirmations(replicas);
        shared = new Follower.Shared(
                engine, persistence, settings, replicas, new StreamReplayer(engine), network, this::updateGuards);
        persistence.countReplicasWith(confirmations::synced);
        new ReplicationCommands(this).register(registry);
        new ReplicationInfo(this).register(registry, engine.statistics());
        Address primary = settings.primary();
        follower = primary == null ? null : new Follower(primary, shared);
        engine.setReplica(primary != null);
    }

    /** Call it once the data has loaded, before clients get at it. */
    public void start() {
        engine.lock().run(() -> {
            updateGuards();
            if (follower != null) {
                follower.start();
            }
        });
    }

    /** Null on a primary. */
    @Nullable
    Follower follower() {
        return follower;
    }

    private StreamStart streamStart() {
        return follower == null
                ? new StreamStart(replicas.stream.forgetDatabase(), List.of())
                : new StreamStart(
                        shared.replayer().database(), shared.replayer().marks());
    }

    void follow(Address primary) {
        if (follower == null) {
            engine.journal().replicateTo(null);
            shared.replayer().restartIn(replicas.stream.forgetDatabase(), List.of());
            engine.waiters()
                    .unblockAll(
                            "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)");
        } else {
            follower.stop();
        }
        LOG.info("This server is now a replica of {}", primary);
        Follower next = new Follower(primary, shared);
        setRole(next);
        next.start();
    }

    void promote() {
        if (follower == null) {
            return;
        }
        follower.stop();
        shared.replayer().finish();
        ChangeStream stream = replicas.stream;
        if (stream.isKept()) {
            stream.history.continueAs(History.randomId(), stream.offset());
            stream.forgetDatabase();
            engine.journal().replicateTo(stream);
        }
        replicas.dropAll("it must learn the id of the new primary");
        // A write must not be acknowledged while a restart would bring back the data from before the last snapshot.
        engine.holds()
                .add(
                        command -> command.writes() || Holds.mayWriteByScript(command),
                        shared.persistence().transfers().logReplaced());
        LOG.info("This server is now a primary, from offset {}", stream.offset());
        setRole(null);
    }

    private void setRole(@Nullable Follower next) {
        follower = next;
        engine.setReplica(next != null);
        settings.setPrimary(next == null ? null : next.primary);
        updateGuards();
    }

    void updateGuards() {
        boolean lacksReplicas = settings.maxLagSeconds.get() > 0
                && settings.minReplicas.get() > 0
                && replicas.healthyCount() < settings.minReplicas.get();
        engine.journal()
                .refuseWritesByRole(
                        follower != null
                                ? "READONLY You can't write against a read only replica."
                                : lacksReplicas ? "NOREPLICAS Not enough good replicas to write." : null);
        boolean isStale =
                follower != null && follower.state() != Follower.State.CONNECTED && !settings.servesStaleData.get();
        engine.refuseStaleReads(
                isStale ? "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'." : null);
    }

    /** Call it once a second. */
    public void supervise() {
        engine.lock().run(() -> {
            if (!closed) {
                replicas.supervise();
                confirmations.serve();
                updateGuards();
            }
        });
    }

    /** A replica that is taking its snapshot would hold a stop up. A stop that fails lets them in again. */
    public void setStopping(boolean isStopping) {
        engine.lock().run(() -> {
            stopping = isStopping;
            replicas.all().stream()
                    .filter(replica -> isStopping
                            && (replica.state == Replica.State.WAITING || replica.state == Replica.State.TRANSFERRING))
                    .forEach(replica -> replicas.drop(replica, "this server is stopping"));
        });
    }

    /** Gives the replicas {@code shutdown-timeout} to take the last writes. */
    public void awaitReplicas() {
        CompletableFuture<?> caughtUp = engine.lock()
                .call(() -> follower == null
                        ? confirmations
                                .applied(replicas.all().stream()
                                        .filter(Replica::isFollowing)
                                        .count())
                                .reached()
                        : CompletableFuture.completedFuture(true));
        if (!caughtUp.thenApply(result -> true)
                .completeOnTimeout(false, settings.shutdownSeconds.get(), TimeUnit.SECONDS)
                .join()) {
            LOG.warn("Stopping, though a replica lacks the last writes");
        }
    }

    public void close() {
        engine.lock().run(() -> {
            closed = true;
            if (follower != null) {
                follower.stop();
            }
            replicas.dropAll("this server is stopping");
            engine.journal().replicateTo(null);
        });
    }

    void checkNotStopping() {
        if (stopping || closed) {
            throw new CommandException("ERR Mortise is shutting down");
        }
    }
}
