package dev.mortise.engine.pubsub;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.Glob;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Who has subscribed to what. */
public final class Channels {
    private final Map<Scope, Map<Bytes, Set<Subscriber>>> subscribers = new EnumMap<>(Scope.class);

    public Channels() {
        Stream.of(Scope.values()).forEach(scope -> subscribers.put(scope, new LinkedHashMap<>()));
    }

    public void subscribe(Subscriber subscriber, Scope scope, Bytes name) {
        Bytes kept = name.copy();
        if (subscriber.add(scope, kept)) {
            in(scope).computeIfAbsent(kept, absent -> new LinkedHashSet<>()).add(subscriber);
        }
    }

    public void unsubscribe(Subscriber subscriber, Scope scope, Bytes name) {
        if (subscriber.remove(scope, name)) {
            in(scope).computeIfPresent(name, (same, all) -> all.remove(subscriber) && all.isEmpty() ? null : all);
        }
    }

    public void unsubscribeAll(Subscriber subscriber) {
        for (Scope scope : Scope.values()) {
            List.copyOf(subscriber.names(scope)).forEach(name -> unsubscribe(subscriber, scope, name));
        }
    }

    /** Returns the number of deliveries. Patterns do not match shard channels. */
    public int publish(Scope scope, Bytes channel, Bytes payload) {
        int count = deliver(scope, channel, channel, payload);
        if (scope == Scope.CHANNEL) {
            for (Bytes pattern : names(Scope.PATTERN)) {
                count += Glob.matches(pattern, channel) ? deliver(Scope.PATTERN, pattern, channel, payload) : 0;
            }
        }
        return count;
    }

    private int deliver(Scope scope, Bytes name, Bytes channel, Bytes payload) {
        Set<Subscriber> receivers = in(scope).get(name);
        if (receivers == null) {
            return 0;
        }
        // Copied, or a short message would keep a whole read's worth of requests alive.
        Delivery delivery = new Delivery(scope, name, channel.copy(), payload.copy());
        receivers.forEach(receiver -> receiver.deliver(delivery));
        return receivers.size();
    }

    /** Those that have a subscriber. */
    public Set<Bytes> names(Scope scope) {
        return in(scope).keySet();
    }

    public int subscriberCount(Scope scope, Bytes name) {
        return in(scope).getOrDefault(name, Set.of()).size();
    }

    private Map<Bytes, Set<Subscriber>> in(Scope scope) {
        return requireNonNull(subscribers.get(scope));
    }
}
