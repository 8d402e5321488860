package dev.mortise.types.stream;

import static dev.mortise.types.stream.StreamModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import java.util.stream.Stream;

/** What one command does to a group on behalf of a consumer, whom it creates if need be. It logs what it changes. */
final class ConsumerVisit {
    final StreamValue stream;
    final ConsumerGroup group;
    final GroupConsumer consumer;
    final long now;

    private final Call call;
    private final Bytes key;
    private final GroupLog log;
    private final DeliveryBatcher deliveries;
    private boolean changed;

    /** The group must exist. */
    ConsumerVisit(Call call, Bytes key, Bytes groupName, Bytes consumerName) {
        this.call = call;
        this.key = key;
        now = call.now();
        stream = Lookups.forWriting(call, key);
        group = Lookups.group(stream, key, groupName);
        GroupConsumer known = group.consumer(consumerName);
        consumer = known == null ? group.addConsumer(consumerName) : known;
        consumer.seenTime = now;
        if (known == null) {
            changed = true;
            call.event(TYPE, "xgroup-createconsumer", key);
        }
        log = new GroupLog(call::logAs, key, group);
        deliveries = new DeliveryBatcher(log, consumer);
    }

    /** Gives the consumer an entry, which counts as activity. */
    void take(StreamId id, long deliveryTime, long deliveryCount) {
        consumer.activeTime = now;
        keep(id, deliveryTime, deliveryCount);
    }

    /** Renews the record of an entry that the consumer has. */
    void keep(StreamId id, long deliveryTime, long deliveryCount) {
        Pending record = new Pending(id, consumer, deliveryTime, deliveryCount);
        group.put(record);
        deliveries.add(record);
        changed = true;
    }

    /** Removes any record of an entry that is gone. */
    void forget(StreamId id) {
        if (group.acknowledge(id)) {
            log.acknowledged(id);
            changed = true;
        }
    }

    /** The first use builds an index. That counts as a change, so that it is kept and its memory is counted. */
    Stream<Pending> longestIdleFirst() {
        changed |= group.orderByIdleness();
        return group.longestIdleFirst();
    }

    void groupMoved() {
        log.moved();
        changed = true;
    }

    void restoreTimes(long seenTime, long activeTime) {
        consumer.seenTime = seenTime;
        consumer.activeTime = activeTime;
        changed = true;
    }

    /**
     * A new seen time alone is no change, as in Redis. Otherwise each idle poll would grow the log, and wake the other
     * blocked consumers. It is lost if a copy or a snapshot shares the stream just then.
     */
    void finish() {
        if (changed) {
            deliveries.finish();
        } else {
            call.keys().leaveUnchanged(key);
        }
    }
}
