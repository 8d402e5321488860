package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What deleting an entry has to do with the groups that refer to it. */
enum DeletePolicy {
    /** Their pending records stay. */
    KEEPREF,
    /** Their pending records go too. */
    DELREF,
    /** The entry stays until every group has got and acknowledged it. */
    ACKED;

    static final String SYNTAX = "[KEEPREF|DELREF|ACKED]";
    private static final List<DeletePolicy> ALL = List.of(values());

    /** Reads the next word if it names a policy. */
    static @Nullable DeletePolicy read(Arguments args) {
        Bytes word = args.peek(0);
        for (int i = 0; i < ALL.size(); i++) {
            if (word.is(ALL.get(i).name())) {
                args.next();
                return ALL.get(i);
            }
        }
        return null;
    }

    boolean allows(StreamValue stream, StreamId id) {
        if (this == ACKED) {
            for (ConsumerGroup group : stream.groups()) {
                if (id.isAfter(group.lastDeliveredId) || group.pending(id) != null) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether it allows neither this ID nor any above it. */
    boolean allowsNoneFrom(StreamValue stream, StreamId id) {
        return this == ACKED && stream.groups().stream().anyMatch(group -> id.isAfter(group.lastDeliveredId));
    }

    /** Returns whether any pending record was removed. */
    boolean dropReferences(StreamValue stream, StreamId id) {
        boolean dropped = false;
        if (this == DELREF) {
            for (ConsumerGroup group : stream.groups()) {
                dropped |= group.acknowledge(id);
            }
        }
        return dropped;
    }
}
