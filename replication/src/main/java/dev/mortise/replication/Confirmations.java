package dev.mortise.replication;

import dev.mortise.persistence.Quorum;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/** The clients that wait for replicas to confirm the writes so far. */
final class Confirmations {
    private record Waiting(long wanted, Quorum quorum) {}

    private final Replicas replicas;
    private final List<Waiting> waiting = new ArrayList<>();
    private long askedAt = -1;

    Confirmations(Replicas replicas) {
        this.replicas = replicas;
    }

    /** For replicas that have applied them. */
    Quorum applied(long wanted) {
        return await(wanted, replica -> replica.acknowledged);
    }

    /** For replicas that have synced them to their logs. */
    Quorum synced(long wanted) {
        return await(wanted, replica -> replica.synced);
    }

    private Quorum await(long wanted, ToLongFunction<Replica> reached) {
        ChangeStream stream = replicas.stream;
        long offset = stream.lastChangeEnd();
        Quorum quorum = new Quorum(new CompletableFuture<>(), () -> (int) replicas.all().stream()
                .filter(replica -> reached.applyAsLong(replica) >= offset)
                .count());
        waiting.add(new Waiting(wanted, quorum));
        serve();
        if (!quorum.reached().isDone() && stream.isKept() && askedAt != offset) {
            askedAt = offset;
            stream.signal("REPLCONF", "GETACK", "*");
        }
        return quorum;
    }

    /** Call it after each report. */
    void serve() {
        for (Waiting each : List.copyOf(waiting)) {
            if (each.quorum.count().getAsInt() >= each.wanted) {
                each.quorum.reached().complete(null);
            }
        }
        waiting.removeIf(each -> each.quorum.reached().isDone());
    }
}
