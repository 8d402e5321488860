package dev.mortise.types.stream;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.structures.RowTree;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A position in a stream, consumers, and pending records.
 *
 * <p>Each record is a row in the group's tree, and its ID is in its owner's tree too, so both can be walked in order.
 */
final class ConsumerGroup {
    /** In place of {@link #entriesRead}. */
    static final long UNKNOWN = -1;

    private static final int OVERHEAD = 300;

    // The columns of a pending record.
    private static final int OWNER = 0;
    private static final int TIME = 1;
    private static final int COUNT = 2;

    /** The owner of a released record, which has its place in the order of release for a time. */
    private static final int NOBODY = -1;

    final Bytes name;
    StreamId lastDeliveredId = StreamId.MIN;

    /** How many entries the stream had been given, up to the last delivered one. */
    long entriesRead = UNKNOWN;

    private final RowTree pending;
    private final NavigableMap<Bytes, GroupConsumer> consumers = new TreeMap<>();
    private final List<@Nullable GroupConsumer> byNumber = new ArrayList<>();
    private final BitSet usedNumbers = new BitSet();
    private final GroupTotals ofStream;

    /** Only a group that is read with {@code CLAIM} pays for it. It is not saved, and follows from the records. */
    private @Nullable DeliveryOrder byIdleness;

    private long memory;
    private long releasedCount;
    private long lastRelease;

    ConsumerGroup(Bytes name, GroupTotals ofStream) {
        this(name, ofStream, new RowTree(COUNT + 1));
    }

    private ConsumerGroup(Bytes name, GroupTotals ofStream, RowTree pending) {
        this.name = name;
        this.ofStream = ofStream;
        this.pending = pending;
        grow(pending.memory() + OVERHEAD + name.length());
    }

    ConsumerGroup copy(GroupTotals ofCopiedStream) {
        ConsumerGroup copy = new ConsumerGroup(name, ofCopiedStream, pending.copy());
        copy.lastDeliveredId = lastDeliveredId;
        copy.entriesRead = entriesRead;
        copy.lastRelease = lastRelease;
        copy.countReleased(releasedCount);
        consumers().forEach(consumer -> copy.admit(consumer.copy()));
        if (byIdleness != null) {
            copy.byIdleness = byIdleness.copy();
            copy.grow(byIdleness.memory());
        }
        return copy;
    }

    long memory() {
        return memory;
    }

    /** In the order of their names. */
    Collection<GroupConsumer> consumers() {
        return consumers.values();
    }

    @Nullable
    GroupConsumer consumer(Bytes consumerName) {
        return consumers.get(consumerName);
    }

    /** The name must be new. */
    GroupConsumer addConsumer(Bytes consumerName) {
        GroupConsumer consumer = new GroupConsumer(consumerName.copy(), usedNumbers.nextClearBit(0), new RowTree(0));
        admit(consumer);
        return consumer;
    }

    private void admit(GroupConsumer consumer) {
        while (byNumber.size() <= consumer.number) {
            byNumber.add(null);
        }
        byNumber.set(consumer.number, consumer);
        usedNumbers.set(consumer.number);
        consumers.put(consumer.name, consumer);
        grow(consumer.memory());
    }

    /** Its pending records go with it. */
    void removeConsumer(GroupConsumer consumer) {
        long before = pending.memory();
        for (RowTree.Row row = consumer.pendingIds.ceiling(0, 0); row != null; row = row.neighbour(1)) {
            pending.remove(row.high(), row.low());
            dropFromOrder(StreamId.of(row));
        }
        byNumber.set(consumer.number, null);
        usedNumbers.clear(consumer.number);
        consumers.remove(consumer.name);
        grow(pending.memory() - before - consumer.memory());
    }

    long pendingCount() {
        return pending.size();
    }

    @Nullable
    Pending pending(StreamId id) {
        RowTree.Row row = pending.find(id.millis(), id.sequence());
        return row == null ? null : record(row);
    }

    /** There must be a pending record. */
    StreamId lastPendingId() {
        return StreamId.of(requireNonNull(pending.floor(-1, -1)));
    }

    /** The records from an ID on, of one consumer or else of all. The group must not change during the walk. */
    Stream<Pending> pendingFrom(StreamId start, @Nullable GroupConsumer owner) {
        RowTree order = owner == null ? pending : owner.pendingIds;
        return Stream.iterate(
                        order.ceiling(start.millis(), start.sequence()), Objects::nonNull, row -> row.neighbour(1))
                .map(row -> record(owner == null ? row : requireNonNull(pending.find(row.high(), row.low()))));
    }

    /** The first record that is not below an ID. */
    @Nullable
    Pending nextPending(StreamId start) {
        RowTree.Row row = pending.ceiling(start.millis(), start.sequence());
        return row == null ? null : record(row);
    }

    /** Starts to keep the records in order of idleness too, and returns whether that is new. */
    boolean orderByIdleness() {
        if (byIdleness != null) {
            return false;
        }
        DeliveryOrder order = new DeliveryOrder();
        released().forEach(order::put);
        pendingFrom(StreamId.MIN, null).filter(record -> record.owner() != null).forEach(order::put);
        byIdleness = order;
        grow(order.memory());
        return true;
    }

    /** Needs {@link #orderByIdleness}. The group must not change during the walk. */
    Stream<Pending> longestIdleFirst() {
        return requireNonNull(byIdleness).ids().map(id -> requireNonNull(pending(id)));
    }

    private void putInOrder(Pending record) {
        if (byIdleness != null) {
            long before = byIdleness.memory();
            byIdleness.put(record);
            grow(byIdleness.memory() - before);
        }
    }

    private void dropFromOrder(StreamId id) {
        if (byIdleness != null) {
            long before = byIdleness.memory();
            byIdleness.remove(id);
            grow(byIdleness.memory() - before);
        }
    }

    long releasedCount() {
        return releasedCount;
    }

    /** The records without an owner, in the order of their release. */
    Stream<Pending> released() {
        return Stream.iterate(
                        releasedCount == 0 ? null : pending.ceiling(0, 0), Objects::nonNull, row -> row.neighbour(1))
                .filter(row -> row.get(OWNER) == NOBODY)
                .sorted(Comparator.comparingLong(row -> row.get(TIME)))
                .map(this::record);
    }

    /** Adds a record without an owner, in place of any with its ID. */
    void release(StreamId id, long deliveryCount) {
        acknowledge(id);
        long memoryBefore = pending.memory();
        RowTree.Row row = pending.put(id.millis(), id.sequence());
        row.set(OWNER, NOBODY);
        row.set(TIME, ++lastRelease);
        row.set(COUNT, deliveryCount);
        countReleased(1);
        putInOrder(record(row));
        grow(pending.memory() - memoryBefore);
    }

    private void countReleased(long change) {
        releasedCount += change;
        ofStream.releasedEntries += change;
    }

    /** Adds a record with an owner, in place of any with its ID. */
    void put(Pending record) {
        StreamId id = record.id();
        GroupConsumer owner = requireNonNull(record.owner());
        long memoryBefore = pending.memory() + owner.memory();
        long countBefore = pending.size();
        RowTree.Row row = pending.put(id.millis(), id.sequence());
        if (pending.size() == countBefore && row.get(OWNER) != owner.number) {
            disown(row);
        }
        row.set(OWNER, owner.number);
        row.set(TIME, record.deliveryTime());
        row.set(COUNT, record.deliveryCount());
        owner.pendingIds.put(id.millis(), id.sequence());
        putInOrder(record);
        grow(pending.memory() + owner.memory() - memoryBefore);
    }

    /** Removes a record, and returns whether there was one. */
    boolean acknowledge(StreamId id) {
        RowTree.Row row = pending.find(id.millis(), id.sequence());
        if (row != null) {
            disown(row);
            remove(pending, row);
            dropFromOrder(id);
        }
        return row != null;
    }

    private void disown(RowTree.Row row) {
        if (row.get(OWNER) == NOBODY) {
            countReleased(-1);
        } else {
            remove(owner(row).pendingIds, row);
        }
    }

    private void remove(RowTree tree, RowTree.Row key) {
        long before = tree.memory();
        tree.remove(key.high(), key.low());
        grow(tree.memory() - before);
    }

    private Pending record(RowTree.Row row) {
        return row.get(OWNER) == NOBODY
                ? new Pending(StreamId.of(row), null, 0, row.get(COUNT))
                : new Pending(StreamId.of(row), owner(row), row.get(TIME), row.get(COUNT));
    }

    private GroupConsumer owner(RowTree.Row row) {
        return requireNonNull(byNumber.get((int) row.get(OWNER)));
    }

    private void grow(long bytes) {
        memory += bytes;
        ofStream.bytes += bytes;
    }
}
