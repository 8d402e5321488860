package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.Rewriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A stream as commands. */
final class StreamRewriter implements Rewriter<StreamValue> {
    /** No command makes a record of an entry that is gone, and {@code XSETID} refuses some counters that a file may have. */
    @Override
    public boolean canExpress(StreamValue stream) {
        return stream.entriesAdded >= 0
                && !stream.maxDeletedId.isAfter(stream.lastId)
                && stream.producers.all().stream()
                        .flatMap(producer -> producer.records().values().stream())
                        .allMatch(id -> stream.entries.find(id) != null)
                && stream.groups().stream()
                        .allMatch(group -> group.pendingFrom(StreamId.MIN, null)
                                .allMatch(record -> stream.entries.find(record.id()) != null));
    }

    @Override
    public void rewrite(Bytes key, StreamValue stream, Commands out) {
        if (stream.entries.length() == 0) {
            out.emit("XADD", key, "MAXLEN", 0, "0-1", "x", "y");
        }
        stream.entries.liveNodes().forEach(node -> addEntries(key, node, out));
        out.emit(
                "XSETID",
                key,
                stream.lastId.text(),
                "ENTRIESADDED",
                stream.entriesAdded,
                "MAXDELETEDID",
                stream.maxDeletedId.text());
        for (ConsumerGroup group : stream.groups()) {
            GroupLog log = new GroupLog(out, key, group);
            log.created();
            for (GroupConsumer consumer : group.consumers()) {
                DeliveryBatcher deliveries = new DeliveryBatcher(log, consumer);
                group.pendingFrom(StreamId.MIN, consumer).forEach(deliveries::add);
                deliveries.finish();
            }
            group.released()
                    .forEach(record -> out.emit(
                            "XNACK",
                            key,
                            group.name,
                            "FAIL",
                            "IDS",
                            1,
                            record.id().text(),
                            "RETRYCOUNT",
                            record.deliveryCount(),
                            "FORCE"));
        }
        Producers producers = stream.producers;
        if (producers.recordCount() > 0 || !producers.hasUsualLimits()) {
            out.emit("XCFGSET", key, "IDMP-DURATION", producers.seconds, "IDMP-MAXSIZE", producers.maxSize);
        }
        producers
                .all()
                .forEach(producer -> producer.records()
                        .forEach((request, id) -> out.emit("XIDMPRECORD", key, producer.name(), request, id.text())));
    }

    private static void addEntries(Bytes key, StreamNode node, Commands out) {
        IntStream.range(0, node.slotCount()).filter(node::isLive).forEach(index -> {
            List<Object> words =
                    new ArrayList<>(List.of("XADD", key, node.id(index).text()));
            node.forEachField(index, (name, value) -> Collections.addAll(words, name, value));
            out.emit(words.toArray());
        });
    }
}
