package dev.mortise.types.list;

import dev.mortise.api.Arguments;
import dev.mortise.api.CommandException;
import dev.mortise.structures.End;

/** Counts whose sign says from which end of a list a search starts. */
final class Direction {
    private Direction() {}

    /** Reads a count that can be negated. */
    static long nextCount(Arguments args) {
        long count = args.nextLong();
        if (count == Long.MIN_VALUE) {
            throw new CommandException(
                    "ERR value is out of range, value must between " + -Long.MAX_VALUE + " and " + Long.MAX_VALUE);
        }
        return count;
    }

    static End startOf(long count) {
        return count < 0 ? End.TAIL : End.HEAD;
    }
}
