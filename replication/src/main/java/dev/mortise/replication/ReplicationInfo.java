package dev.mortise.replication;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.InfoFields;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.engine.Statistics;
import java.util.List;
import java.util.Locale;

/** {@code ROLE} and {@code INFO replication}, which Sentinel and monitoring tools read by Redis's names. */
final class ReplicationInfo {
    private final Replication replication;
    private final Replicas replicas;
    private final ChangeStream stream;

    ReplicationInfo(Replication replication) {
        this.replication = replication;
        this.replicas = replication.replicas;
        this.stream = replicas.stream;
    }

    void register(Registry registry, Statistics statistics) {
        registry.command("ROLE")
                .categories("admin")
                .flags(CommandFlag.DANGEROUS, CommandFlag.FAST, CommandFlag.LOADING)
                .summary("Says whether the server is a primary or a replica, and how far it has come.")
                .run(call -> role(call.reply()));
        registry.info("replication", this::describe);
        registry.info(
                "memory",
                info -> info.add(
                        "mem_replication_backlog",
                        stream.offset() - stream.backlog().start()));
        registry.info("stats", info -> {
            info.add("sync_full", replicas.fullSyncs);
            info.add("sync_partial_ok", replicas.partialSyncs);
            info.add("sync_partial_err", replicas.refusedPartialSyncs);
        });
        statistics.onReset(() -> replicas.fullSyncs = replicas.partialSyncs = replicas.refusedPartialSyncs = 0);
    }

    private void role(Reply reply) {
        Follower follower = replication.follower();
        if (follower != null) {
            reply.array(5);
            reply.text("slave");
            reply.text(follower.primary.host());
            reply.integer(follower.primary.port());
            reply.text(follower.state().name().toLowerCase(Locale.ROOT));
            reply.integer(follower.state() == Follower.State.CONNECTED ? stream.offset() : -1);
            return;
        }
        List<Replica> online = replicas.all().stream()
                .filter(replica -> replica.state == Replica.State.ONLINE)
                .toList();
        reply.array(3);
        reply.text("master");
        reply.integer(stream.offset());
        reply.array(online.size());
        for (Replica replica : online) {
            reply.array(3);
            reply.text(replica.wishes.address().host());
            reply.bulk(Bytes.of(replica.wishes.address().port()));
            reply.bulk(Bytes.of(Math.max(0, replica.acknowledged)));
        }
    }

    private void describe(InfoFields info) {
        Follower follower = replication.follower();
        info.add("role", follower == null ? "master" : "slave");
        if (follower != null) {
            describeLink(info, follower);
        }
        List<Replica> all = replicas.all();
        info.add("connected_slaves", all.size());
        if (replication.settings.minReplicas.get() > 0) {
            info.add("min_slaves_good_slaves", replicas.healthyCount());
        }
        for (int i = 0; i < all.size(); i++) {
            Replica replica = all.get(i);
            Address address = replica.wishes.address();
            info.add(
                    "slave" + i,
                    "ip=" + address.host() + ",port=" + address.port() + ",state=" + replica.state.word + ",offset="
                            + Math.max(0, replica.acknowledged) + ",lag=" + replica.silentSeconds());
        }
        info.add("master_failover_state", "no-failover");
        info.add("master_replid", stream.history.id());
        info.add("master_replid2", stream.history.oldId());
        info.add("master_repl_offset", stream.offset());
        info.add("second_repl_offset", stream.history.oldIdEnd() < 0 ? -1 : stream.history.oldIdEnd() + 1);
        info.add("repl_backlog_active", stream.isKept());
        info.add("repl_backlog_size", replicas.backlogSize());
        info.add("repl_backlog_first_byte_offset", stream.isKept() ? replicas.backlogStart() + 1 : 0);
        info.add("repl_backlog_histlen", stream.offset() - replicas.backlogStart());
    }

    private void describeLink(InfoFields info, Follower follower) {
        boolean up = follower.state() == Follower.State.CONNECTED;
        info.add("master_host", follower.primary.host());
        info.add("master_port", follower.primary.port());
        info.add("master_link_status", up ? "up" : "down");
        info.add("master_last_io_seconds_ago", follower.silentSeconds());
        info.add("master_sync_in_progress", follower.state() == Follower.State.SYNC);
        info.add("slave_read_repl_offset", stream.offset());
        info.add("slave_repl_offset", stream.offset());
        if (follower.state() == Follower.State.SYNC) {
            info.add("master_sync_read_bytes", follower.bytesReceived());
        }
        if (!up) {
            info.add("master_link_down_since_seconds", follower.downSeconds());
            info.add("master_link_problem", requireNonNullElse(follower.problem(), ""));
        }
        info.add("slave_priority", follower.hasDiverged() ? 0 : replication.settings.priority.get());
        info.add("slave_read_only", true);
        info.add("replica_announced", true);
    }
}
