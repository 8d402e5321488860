package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.ValueWriter;
import dev.mortise.structures.LittleEndian;
import dev.mortise.structures.RowTree;
import dev.mortise.types.packed.ListpackWriter;
import java.util.List;

/** Writes a stream in Redis's layout, with a listpack for each node and without the deleted entries. */
final class StreamSaver {
    private final ValueWriter out;

    private StreamSaver(ValueWriter out) {
        this.out = out;
    }

    static void save(StreamValue stream, ValueWriter out) {
        new StreamSaver(out).stream(stream);
    }

    private void stream(StreamValue stream) {
        List<StreamNode> nodes = stream.entries.liveNodes();
        out.writeUnsigned(nodes.size());
        nodes.forEach(this::node);
        out.writeUnsigned(stream.entries.length());
        id(stream.lastId);
        if (out.version() >= StreamFormat.WITH_COUNTERS) {
            id(stream.entries.firstId(Entries.FORWARD));
            id(stream.maxDeletedId);
            out.writeUnsigned(stream.entriesAdded);
        }
        out.writeUnsigned(stream.groups().size());
        stream.groups().forEach(this::group);
        if (out.version() >= StreamFormat.WITH_PRODUCERS) {
            producers(stream.producers);
        }
    }

    private void producers(Producers producers) {
        out.writeUnsigned(producers.seconds);
        out.writeUnsigned(producers.maxSize);
        out.writeUnsigned(producers.all().size());
        for (Producers.Producer producer : producers.all()) {
            out.writeBytes(producer.name());
            out.writeUnsigned(producer.records().size());
            producer.records().forEach((request, id) -> {
                out.writeBytes(request);
                id(id);
            });
        }
        out.writeUnsigned(producers.added);
        out.writeUnsigned(producers.duplicates);
    }

    private void node(StreamNode node) {
        StreamId base = node.id(node.firstLive());
        List<Bytes> names = node.sharedNames();
        ListpackWriter listpack = new ListpackWriter();
        listpack.add(node.liveCount());
        listpack.add(0); // Deleted entries.
        listpack.add(names.size());
        names.forEach(listpack::add);
        listpack.add(0); // Ends the header.
        for (int index = node.firstLive(); index < node.slotCount(); index++) {
            if (node.isLive(index)) {
                entry(listpack, node, index, base);
            }
        }
        out.writeBytes(StreamFormat.pack(base));
        out.writeBytes(listpack.finish());
    }

    private static void entry(ListpackWriter listpack, StreamNode node, int index, StreamId base) {
        StreamId id = node.id(index);
        boolean sharesNames = node.sharesNames(index);
        listpack.add(sharesNames ? StreamFormat.SHARES_NAMES : 0);
        listpack.add(id.millis() - base.millis());
        listpack.add(id.sequence() - base.sequence());
        if (!sharesNames) {
            listpack.add(node.fieldCount(index));
        }
        node.forEachField(index, (name, value) -> {
            if (!sharesNames) {
                listpack.add(name);
            }
            listpack.add(value);
        });
        listpack.add(StreamFormat.elementCount(node.fieldCount(index), sharesNames));
    }

    private void group(ConsumerGroup group) {
        out.writeBytes(group.name);
        id(group.lastDeliveredId);
        if (out.version() >= StreamFormat.WITH_COUNTERS) {
            out.writeSigned(group.entriesRead);
        }
        out.writeUnsigned(group.pendingCount());
        group.pendingFrom(StreamId.MIN, null).forEach(record -> {
            out.writeRaw(StreamFormat.pack(record.id()));
            time(record.deliveryTime());
            out.writeUnsigned(record.deliveryCount());
        });
        out.writeUnsigned(group.consumers().size());
        group.consumers().forEach(this::consumer);
        if (out.version() >= StreamFormat.WITH_RELEASED_ENTRIES) {
            out.writeUnsigned(group.releasedCount());
            group.released().forEach(record -> out.writeRaw(StreamFormat.pack(record.id())));
        }
    }

    private void consumer(GroupConsumer consumer) {
        out.writeBytes(consumer.name);
        time(consumer.seenTime);
        if (out.version() >= StreamFormat.WITH_ACTIVE_TIME) {
            time(consumer.activeTime);
        }
        out.writeUnsigned(consumer.pendingIds.size());
        for (RowTree.Row row = consumer.pendingIds.ceiling(0, 0); row != null; row = row.neighbour(1)) {
            out.writeRaw(StreamFormat.pack(StreamId.of(row)));
        }
    }

    private void id(StreamId id) {
        out.writeUnsigned(id.millis());
        out.writeUnsigned(id.sequence());
    }

    private void time(long millis) {
        byte[] bytes = new byte[Long.BYTES];
        LittleEndian.putLong(bytes, 0, millis);
        out.writeRaw(Bytes.wrap(bytes));
    }
}
