package dev.mortise.types.stream;

import static dev.mortise.types.stream.ConsumerGroup.UNKNOWN;

import java.util.OptionalLong;

/** Tells how far groups have got in a stream, where deleted entries leave that knowable. Valid until the entries change. */
final class Progress {
    private final StreamValue stream;
    private final long length;
    private final StreamId firstId;

    Progress(StreamValue stream) {
        this.stream = stream;
        this.length = stream.entries.length();
        this.firstId = stream.entries.firstId(Entries.FORWARD);
    }

    /** Moves a group on to its next entry. */
    void advance(ConsumerGroup group, StreamId id) {
        boolean skipsNothing = !group.lastDeliveredId.isBefore(firstId) && canCountOn(group);
        group.entriesRead = skipsNothing ? group.entriesRead + 1 : entriesUpTo(id);
        group.lastDeliveredId = id;
    }

    /** How many entries the group has yet to get. */
    OptionalLong lag(ConsumerGroup group) {
        if (length == 0) {
            return OptionalLong.of(0);
        }
        if (group.lastDeliveredId.isBefore(firstId) && hasNoGaps()) {
            return OptionalLong.of(length);
        }
        long read = canCountOn(group) ? group.entriesRead : entriesUpTo(group.lastDeliveredId);
        return read == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(stream.entriesAdded - read);
    }

    /** How many entries have ever been added up to an ID, or {@link ConsumerGroup#UNKNOWN}. */
    long entriesUpTo(StreamId id) {
        if (stream.entriesAdded == 0 || id.equals(stream.lastId) || (length == 0 && id.isBefore(stream.lastId))) {
            return stream.entriesAdded;
        }
        boolean beforeADeletion = !id.isMin() && id.isBefore(stream.maxDeletedId);
        if (beforeADeletion || id.isAfter(firstId) || !hasNoGaps()) {
            return UNKNOWN;
        }
        return stream.entriesAdded - length + (id.equals(firstId) ? 1 : 0);
    }

    private boolean canCountOn(ConsumerGroup group) {
        return group.entriesRead != UNKNOWN
                && (stream.maxDeletedId.isMin() || stream.maxDeletedId.isBefore(group.lastDeliveredId));
    }

    private boolean hasNoGaps() {
        return stream.maxDeletedId.isBefore(firstId);
    }
}
