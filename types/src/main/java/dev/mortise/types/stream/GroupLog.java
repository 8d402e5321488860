package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.Rewriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Describes changes to a group as commands that need no clock, for the log and for a rewrite.
 *
 * <p>No command sets a consumer's times. So each {@code XCLAIM} has three {@code TIME} options: when the consumer was seen,
 * when it was active, and when the entries were delivered. Redis and Valkey take the last, and our replay takes all.
 */
final class GroupLog {
    static final int TIME_OPTIONS = 3;

    private final Rewriter.Commands out;
    private final Bytes key;
    private final ConsumerGroup group;

    GroupLog(Rewriter.Commands out, Bytes key, ConsumerGroup group) {
        this.out = out;
        this.key = key;
        this.group = group;
    }

    void created() {
        out.emit(
                "XGROUP",
                "CREATE",
                key,
                group.name,
                group.lastDeliveredId.text(),
                "MKSTREAM",
                "ENTRIESREAD",
                group.entriesRead);
    }

    void moved() {
        out.emit("XGROUP", "SETID", key, group.name, group.lastDeliveredId.text(), "ENTRIESREAD", group.entriesRead);
    }

    void acknowledged(StreamId id) {
        out.emit("XACK", key, group.name, id.text());
    }

    /** The consumer exists with its present times, and has these entries, if any. They must exist. */
    void delivered(GroupConsumer consumer, List<StreamId> ids, long time, long count) {
        List<Object> words = new ArrayList<>(ids.size() + 15);
        Collections.addAll(words, "XCLAIM", key, group.name, consumer.name, "0");
        for (StreamId id : ids) {
            words.add(id.text());
        }
        Collections.addAll(words, "TIME", consumer.seenTime, "TIME", consumer.activeTime, "TIME", time);
        Collections.addAll(words, "RETRYCOUNT", count, "FORCE", "JUSTID");
        out.emit(words.toArray());
    }
}
