package dev.mortise.engine.pubsub;

import dev.mortise.api.Bytes;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One client's subscriptions, and the messages that it has not taken yet. */
public final class Subscriber {
    /** A client that leaves this much untaken loses its connection, so that it cannot fill the heap. */
    private static final int MAX_PENDING_BYTES =
            (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final Map<Scope, Set<Bytes>> names = new EnumMap<>(Scope.class);
    private final ArrayDeque<Push> inbox = new ArrayDeque<>(0);
    private Runnable wakeUp = () -> {};
    private int subscriptionCount;
    private long pendingBytes;
    private volatile boolean hasMessages;
    private volatile boolean overflowed;

    /** Sets what runs, under the engine's lock and on any thread, when the first of some messages arrives. */
    public void onMessages(Runnable listener) {
        wakeUp = listener;
    }

    public Set<Bytes> names(Scope scope) {
        return Collections.unmodifiableSet(names.getOrDefault(scope, Set.of()));
    }

    public boolean isSubscribed() {
        return subscriptionCount > 0;
    }

    /** The number that a change of subscriptions replies with. Shard channels are counted apart. */
    public int count(Scope scope) {
        int shards = names(Scope.SHARD).size();
        return scope == Scope.SHARD ? shards : subscriptionCount - shards;
    }

    boolean add(Scope scope, Bytes name) {
        boolean added =
                names.computeIfAbsent(scope, absent -> new LinkedHashSet<>()).add(name);
        subscriptionCount += added ? 1 : 0;
        return added;
    }

    boolean remove(Scope scope, Bytes name) {
        Set<Bytes> inScope = names.get(scope);
        boolean removed = inScope != null && inScope.remove(name);
        subscriptionCount -= removed ? 1 : 0;
        return removed;
    }

    public long pendingBytes() {
        return pendingBytes;
    }

    public void deliver(Push delivery) {
        if (pendingBytes > MAX_PENDING_BYTES) {
            overflowed = true;
            return;
        }
        inbox.add(delivery);
        pendingBytes += delivery.memory();
        if (!hasMessages) {
            hasMessages = true;
            wakeUp.run();
        }
    }

    /** Needs no lock. */
    public boolean hasMessages() {
        return hasMessages;
    }

    /** Whether a message has been dropped. Needs no lock. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    public @Nullable Push poll() {
        Push next = inbox.poll();
        pendingBytes -= next == null ? 0 : next.memory();
        if (inbox.isEmpty()) {
            hasMessages = false;
        }
        return next;
    }
}
