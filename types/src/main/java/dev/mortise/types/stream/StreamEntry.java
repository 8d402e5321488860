package dev.mortise.types.stream;

import dev.mortise.api.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view that is valid until the stream's entries change.
 *
 * @param node null for an entry that is gone, and that only a pending record remembers
 */
record StreamEntry(StreamId id, @Nullable StreamNode node, int index) {
    static StreamEntry gone(StreamId id) {
        return new StreamEntry(id, null, 0);
    }

    static void replyAll(Reply reply, List<StreamEntry> entries) {
        reply.array(entries.size());
        for (StreamEntry entry : entries) {
            entry.reply(reply);
        }
    }

    void reply(Reply reply) {
        reply.array(2);
        replyParts(reply);
    }

    /** The ID and the fields, as two elements of an array that the caller has begun. */
    void replyParts(Reply reply) {
        reply.bulk(id.text());
        if (node == null) {
            reply.nilArray();
            return;
        }
        reply.array(2 * node.fieldCount(index));
        node.forEachField(index, (name, value) -> {
            reply.bulk(name);
            reply.bulk(value);
        });
    }
}
