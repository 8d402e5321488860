package dev.mortise.persistence;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;
import dev.mortise.api.Wait;
import dev.mortise.engine.Engine;
import dev.mortise.engine.EngineCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/** {@code WAITAOF}, and the clients that it has blocked. Guarded by the engine's lock. */
final class SyncWaits {
    private record Waiting(long position, CompletableFuture<Boolean> synced) {}

    private final Engine engine;
    private final Supplier<Boolean> logEnabled;
    private final LongPredicate isSynced;
    private final Runnable requestSync;
    private final List<Waiting> waiting = new ArrayList<>();
    private LongFunction<Quorum> replicasSynced = wanted ->
            new Quorum(wanted == 0 ? CompletableFuture.completedFuture(true) : new CompletableFuture<>(), () -> 0);

    SyncWaits(Engine engine, Supplier<Boolean> logEnabled, LongPredicate isSynced, Runnable requestSync) {
        this.engine = engine;
        this.logEnabled = logEnabled;
        this.isSynced = isSynced;
        this.requestSync = requestSync;
    }

    void register(Registry registry) {
        registry.command("WAITAOF")
                .categories("connection")
                .syntax("numlocal:integer numreplicas:integer timeout:integer")
                .flags(CommandFlag.BLOCKING)
                .summary("Waits until the writes so far are synced to the log, here and on replicas.")
                .run(EngineCall.handler(this::await));
    }

    void countReplicasWith(LongFunction<Quorum> source) {
        replicasSynced = source;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void await(EngineCall call) {
        long local = call.args().nextLong();
        if (local != 0 && local != 1) {
            throw new CommandException("ERR value is out of range, value must between 0 and 1");
        }
        long replicas = call.args().nextAtLeast(0, "ERR value is out of range, must be positive");
        long timeout = Wait.parseMillis(call.args().next());
        if (local == 1 && !logEnabled.get()) {
            throw new CommandException("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
        }
        if (engine.isReplica()) {
            throw new CommandException(
                    "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just local and are not propagated.");
        }
        long position = engine.journal().position();
        CompletableFuture<Boolean> synced = new CompletableFuture<>();
        if (local == 0 || isSynced.test(position)) {
            synced.complete(true);
        } else {
            waiting.add(new Waiting(position, synced));
            requestSync.run();
        }
        Quorum quorum = replicasSynced.apply(replicas);
        CompletableFuture<?> both = CompletableFuture.allOf(synced, quorum.reached());
        both.whenComplete((result, failure) -> quorum.reached().cancel(false));
        call.blockUntil(both, timeout, reply -> {
            reply.array(2);
            reply.integer(isSynced.test(position));
            reply.integer(quorum.count().getAsInt());
        });
    }

    /** Wakes the clients whose writes are synced or never will be, and returns whether any are left. */
    boolean serve() {
        for (Waiting each : waiting) {
            if (isSynced.test(each.position) || !logEnabled.get()) {
                each.synced.complete(true);
            }
        }
        waiting.removeIf(each -> each.synced.isDone());
        return !waiting.isEmpty();
    }
}
