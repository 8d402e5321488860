package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Entries, the counters that outlive them, and consumer groups. */
final class StreamValue {
    private static final int OVERHEAD = 450;

    final Entries entries;
    final Producers producers;

    /** The greatest ID that has been given out. */
    StreamId lastId = StreamId.MIN;

    /** Trimming does not count as deleting. */
    StreamId maxDeletedId = StreamId.MIN;

    long entriesAdded;

    private final NavigableMap<Bytes, ConsumerGroup> groups = new TreeMap<>();
    private final GroupTotals groupTotals = new GroupTotals();

    StreamValue() {
        this(new Entries(), new Producers());
    }

    private StreamValue(Entries entries, Producers producers) {
        this.producers = producers;
        this.entries = entries;
    }

    /** Takes time for each group, consumer and record of a producer, but shares the entries and the pending records. */
    StreamValue copy() {
        StreamValue copy = new StreamValue(entries.copy(), producers.copy());
        copy.lastId = lastId;
        copy.maxDeletedId = maxDeletedId;
        copy.entriesAdded = entriesAdded;
        groups.forEach((name, group) -> copy.groups.put(name, group.copy(copy.groupTotals)));
        return copy;
    }

    long memory() {
        return OVERHEAD + entries.memory() + groupTotals.bytes + producers.memory();
    }

    /** The producers' two statistics alone are not worth a file that only Redis 8.8 reads. */
    boolean needsLatestLayout() {
        return groupTotals.releasedEntries > 0 || producers.recordCount() > 0 || !producers.hasUsualLimits();
    }

    void add(StreamId id, Bytes[] fields, NodeLimits limits) {
        entries.append(id, fields, limits);
        lastId = id;
        entriesAdded++;
    }

    /** Returns whether the entry existed. */
    boolean delete(StreamId id) {
        boolean existed = entries.delete(id);
        if (existed && id.isAfter(maxDeletedId)) {
            maxDeletedId = id;
        }
        return existed;
    }

    /** In the order of their names. */
    Collection<ConsumerGroup> groups() {
        return groups.values();
    }

    @Nullable
    ConsumerGroup group(Bytes name) {
        return groups.get(name);
    }

    /** The name must be new. */
    ConsumerGroup addGroup(Bytes name) {
        ConsumerGroup group = new ConsumerGroup(name.copy(), groupTotals);
        groups.put(group.name, group);
        return group;
    }

    /** Returns whether the group existed. */
    boolean removeGroup(Bytes name) {
        ConsumerGroup group = groups.remove(name);
        if (group != null) {
            groupTotals.bytes -= group.memory();
            groupTotals.releasedEntries -= group.releasedCount();
        }
        return group != null;
    }
}
