package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.structures.RowTree;

/** A member of a group. Its times are Unix milliseconds. */
final class GroupConsumer {
    static final long NEVER = -1;
    private static final int OVERHEAD = 130;

    final Bytes name;

    /** What the group's pending records know it by. */
    final int number;

    /** The IDs of its pending records, without columns. */
    final RowTree pendingIds;

    /** When it last asked for entries. */
    long seenTime;

    /** When it last got a pending entry. */
    long activeTime = NEVER;

    GroupConsumer(Bytes name, int number, RowTree pendingIds) {
        this.name = name;
        this.number = number;
        this.pendingIds = pendingIds;
    }

    GroupConsumer copy() {
        GroupConsumer copy = new GroupConsumer(name, number, pendingIds.copy());
        copy.seenTime = seenTime;
        copy.activeTime = activeTime;
        return copy;
    }

    long memory() {
        return pendingIds.memory() + OVERHEAD + name.length();
    }
}
