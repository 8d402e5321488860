package dev.mortise.types.stream;

import static dev.mortise.types.stream.StreamFormat.check;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.ValueReader;
import dev.mortise.structures.LittleEndian;
import dev.mortise.structures.RowTree;
import org.jspecify.annotations.Nullable;

/** Reads a stream in any of Redis's layouts. */
final class StreamLoader {
    // The columns of a pending record whose consumer is yet to come.
    private static final int TIME = 0;
    private static final int COUNT = 1;

    private final ValueReader in;
    private final StreamValue stream = new StreamValue();

    private StreamLoader(ValueReader in) {
        this.in = in;
    }

    static StreamValue load(ValueReader in) {
        StreamLoader loader = new StreamLoader(in);
        loader.entries();
        loader.counters();
        for (int left = in.readCount(); left > 0; left--) {
            loader.group();
        }
        if (in.version() >= StreamFormat.WITH_PRODUCERS) {
            loader.producers();
        }
        return loader.stream;
    }

    private void entries() {
        NodeLoader nodes = new NodeLoader(stream.entries);
        for (int left = in.readCount(); left > 0; left--) {
            nodes.load(StreamFormat.unpack(in.readBytes()), in.readBytes());
        }
    }

    private void counters() {
        long length = in.readUnsigned();
        check(length == stream.entries.length(), "its length is not the number of its entries");
        stream.lastId = id();
        check(!stream.lastId.isBefore(stream.entries.firstId(Entries.BACKWARD)), "its last ID is below its last entry");
        stream.entriesAdded = length;
        if (in.version() >= StreamFormat.WITH_COUNTERS) {
            id(); // The first ID, which follows from the entries.
            stream.maxDeletedId = id();
            stream.entriesAdded = in.readUnsigned();
            check(Long.compareUnsigned(stream.entriesAdded, length) >= 0, "it has more entries than were ever added");
        }
    }

    private void group() {
        Bytes name = Bytes.wrap(in.readBytes());
        check(stream.group(name) == null, "the group " + name.quoted() + " appears twice");
        ConsumerGroup group = stream.addGroup(name);
        group.lastDeliveredId = id();
        group.entriesRead = in.version() >= StreamFormat.WITH_COUNTERS
                ? in.readSigned()
                : new Progress(stream).entriesUpTo(group.lastDeliveredId);

        RowTree unowned = new RowTree(COUNT + 1);
        int pendingCount = in.readCount();
        for (int i = 0; i < pendingCount; i++) {
            StreamId id = rawId();
            RowTree.Row row = unowned.put(id.millis(), id.sequence());
            row.set(TIME, time());
            row.set(COUNT, in.readUnsigned());
        }
        check(unowned.size() == pendingCount, "a pending entry appears twice");
        for (int left = in.readCount(); left > 0; left--) {
            consumer(group, unowned);
        }
        for (int left = in.version() >= StreamFormat.WITH_RELEASED_ENTRIES ? in.readCount() : 0; left > 0; left--) {
            Pending record = assign(unowned, null);
            group.release(record.id(), record.deliveryCount());
        }
        check(unowned.size() == 0, "a pending entry has no consumer");
    }

    private void consumer(ConsumerGroup group, RowTree unowned) {
        Bytes name = Bytes.wrap(in.readBytes());
        check(group.consumer(name) == null, "the consumer " + name.quoted() + " appears twice");
        GroupConsumer consumer = group.addConsumer(name);
        consumer.seenTime = time();
        consumer.activeTime = in.version() >= StreamFormat.WITH_ACTIVE_TIME ? time() : consumer.seenTime;
        for (int left = in.readCount(); left > 0; left--) {
            group.put(assign(unowned, consumer));
        }
    }

    private Pending assign(RowTree unowned, @Nullable GroupConsumer owner) {
        StreamId id = rawId();
        RowTree.Row row = unowned.find(id.millis(), id.sequence());
        if (row == null) {
            throw new MalformedDataException("the entry " + id + " is not pending, or has two owners");
        }
        Pending record = new Pending(id, owner, row.get(TIME), row.get(COUNT));
        unowned.remove(id.millis(), id.sequence());
        return record;
    }

    private void producers() {
        Producers producers = stream.producers;
        producers.limit(limit(Producers.MAX_SECONDS), limit(Producers.MAX_SIZE));
        for (int left = in.readCount(); left > 0; left--) {
            Bytes name = Bytes.wrap(in.readBytes());
            for (int records = in.readCount(); records > 0; records--) {
                long before = producers.recordCount();
                producers.record(name, Bytes.wrap(in.readBytes()), id());
                check(
                        producers.recordCount() > before,
                        "a producer has a request twice, or more than the stream's limit");
            }
        }
        producers.added = in.readUnsigned();
        producers.duplicates = in.readUnsigned();
    }

    private int limit(int max) {
        long limit = in.readUnsigned();
        check(limit >= 1 && limit <= max, "a limit of its producers is out of range");
        return (int) limit;
    }

    private StreamId id() {
        return new StreamId(in.readUnsigned(), in.readUnsigned());
    }

    private StreamId rawId() {
        return StreamFormat.unpack(in.readRaw(StreamFormat.ID_LENGTH));
    }

    private long time() {
        return LittleEndian.getLong(in.readRaw(Long.BYTES), 0);
    }
}
