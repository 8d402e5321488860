package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.IndexRange;
import dev.mortise.api.Numbers;
import dev.mortise.structures.ScoredMembers;
import java.util.function.ToIntFunction;

/** What a pair of arguments selects in a sorted set. Whatever their kind, that is a run of ranks. */
@FunctionalInterface
interface Interval {
    /** The ranks from {@code from} up to, but without, {@code to}. */
    record Ranks(int from, int to) {
        public Ranks {
            to = Math.max(from, to);
        }

        int count() {
            return to - from;
        }
    }

    /** What the two arguments are. */
    enum Kind {
        RANK,
        SCORE,
        LEX;

        /** Ends the command with Redis's error if either is malformed. */
        Interval parse(Bytes min, Bytes max) {
            return switch (this) {
                case RANK -> byRank(Numbers.parseLong(min), Numbers.parseLong(max));
                case SCORE -> between(Bounds.score(min, false), Bounds.score(max, true));
                case LEX -> between(Bounds.member(min, false), Bounds.member(max, true));
            };
        }
    }

    Ranks in(ScoredMembers members);

    private static Interval byRank(long start, long stop) {
        return members -> {
            IndexRange range = IndexRange.of(start, stop, members.size());
            return new Ranks((int) range.start(), (int) range.start() + range.count());
        };
    }

    private static Interval between(ToIntFunction<ScoredMembers> from, ToIntFunction<ScoredMembers> to) {
        return members -> new Ranks(from.applyAsInt(members), to.applyAsInt(members));
    }
}
