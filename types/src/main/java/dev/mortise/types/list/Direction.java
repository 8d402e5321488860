package dev.mortise.types.list;

import dev.mortise.api.Arguments;
import dev.mortise.structures.End;

/** Counts whose sign says from which end of a list a search starts. */
final class Direction {
    private Direction() {}

    /** Reads a count that can be negated. */
    static long nextCount(Arguments args) {
        return args.nextBetween(-Long.MAX_VALUE, Long.MAX_VALUE);
    }

    static End startOf(long count) {
        return count < 0 ? End.TAIL : End.HEAD;
    }
}
