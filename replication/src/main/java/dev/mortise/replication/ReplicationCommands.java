package dev.mortise.replication;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Wait;
import dev.mortise.engine.EngineCall;
import dev.mortise.engine.clients.ClientType;
import dev.mortise.engine.clients.Outlet;
import dev.mortise.persistence.Quorum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that change the role, that replicas send, and that wait for them. */
final class ReplicationCommands {
    private final Replication replication;

    ReplicationCommands(Replication replication) {
        this.replication = replication;
    }

    void register(Registry registry) {
        for (String name : List.of("REPLICAOF", "SLAVEOF")) {
            registry.command(name)
                    .string("host")
                    .string("port")
                    .flags(CommandFlag.ADMIN)
                    .summary("Makes the server a replica of another, or with NO ONE a primary.")
                    .run(EngineCall.handler(this::changeRole));
        }
        registry.command("PSYNC")
                .string("replicationid")
                .integer("offset")
                .flags(CommandFlag.ADMIN, CommandFlag.NO_MULTI)
                .summary("Makes the connection a replica's, from a place in the server's history.")
                .run(EngineCall.handler(
                        call -> admit(call, call.args().next(), call.args().nextLong() - 1)));
        registry.command("SYNC")
                .flags(CommandFlag.ADMIN, CommandFlag.NO_MULTI)
                .summary("Sends a snapshot, and then every change.")
                .run(EngineCall.handler(call -> admit(call, null, 0)));
        registry.command("REPLCONF")
                .syntax("[<option value>...]")
                .flags(CommandFlag.ADMIN, CommandFlag.LOADING, CommandFlag.BUSY)
                .summary("Describes a replica to its primary.")
                .run(EngineCall.handler(this::configure));
        registry.command("WAIT")
                .categories("connection")
                .syntax("numreplicas:integer timeout:integer")
                .flags(CommandFlag.BLOCKING)
                .summary("Waits until replicas have the writes so far.")
                .run(EngineCall.handler(this::await));
    }

    private void changeRole(EngineCall call) {
        Address wanted;
        try {
            wanted = Address.parse(call.args().next(), call.args().next());
        } catch (IllegalArgumentException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
        replication.checkNotStopping();
        if (call.session().type() == ClientType.REPLICA) {
            throw new CommandException("ERR Command is not valid when client is a replica.");
        }
        Follower present = replication.follower();
        if (wanted == null) {
            replication.promote();
        } else if (present != null && present.primary.equals(wanted)) {
            call.reply().status("OK Already connected to specified master");
            return;
        } else {
            replication.follow(wanted);
        }
        call.reply().ok();
    }

    private void admit(EngineCall call, @Nullable Bytes id, long offset) {
        replication.checkNotStopping();
        if (!(call.session().profile().link instanceof Outlet outlet)) {
            throw new CommandException("ERR '" + call.args().command() + "' needs a connection");
        }
        Follower follower = replication.follower();
        if (follower != null && follower.state() != Follower.State.CONNECTED) {
            throw new CommandException("NOMASTERLINK Can't SYNC while not connected with my master");
        }
        if (call.session().type() != ClientType.REPLICA) {
            replication.replicas.admit(call.session(), outlet, id, offset);
        }
        call.reply().ok(); // A replica's replies are dropped.
    }

    private void configure(EngineCall call) {
        Arguments args = call.args();
        if (args.remaining() % 2 != 0) {
            throw CommandException.syntax();
        }
        while (args.hasNext()) {
            if (args.nextIs("ACK")) {
                acknowledge(call);
                break;
            } else if (args.nextIs("GETACK")) {
                call.session().profile().skipReply();
                break;
            }
            Wishes.note(call.session(), args.next(), args.next());
        }
        call.reply().ok();
    }

    private void acknowledge(EngineCall call) {
        call.session().profile().skipReply();
        Replica replica = replication.replicas.of(call.session());
        long offset = call.args().nextLong();
        if (replica == null || replica.state == Replica.State.WAITING || replica.wishes.wantsOnlySnapshot()) {
            return;
        }
        replica.acknowledged = Math.max(replica.acknowledged, offset);
        if (call.args().nextIs("FACK")) {
            replica.synced = Math.max(replica.synced, call.args().nextLong());
        }
        if (replica.state == Replica.State.LOADING) {
            replica.state = Replica.State.ONLINE;
            replica.wake();
        }
        replication.confirmations.serve();
        replication.updateGuards();
    }

    private void await(EngineCall call) {
        if (replication.follower() != null) {
            throw new CommandException(
                    "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.");
        }
        long wanted = call.args().nextLong();
        long timeout = Wait.parseMillis(call.args().next());
        Quorum quorum = replication.confirmations.applied(wanted);
        call.blockUntil(
                quorum.reached(), timeout, reply -> reply.integer(quorum.count().getAsInt()));
    }
}
