package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.function.ObjDoubleConsumer;

/**
 * Distinct members, ordered by score and then by unsigned bytes, and addressable by rank.
 *
 * <p>No score is NaN, which stands for an absent member. Scores compare with {@code <}, so -0.0 equals 0.0. Not thread-safe.
 * Reads change no field, so a snapshot may walk the members during a query.
 */
public sealed interface ScoredMembers permits PackedScores, ScoreTree {
    /** What {@link #rank} returns for an absent member. */
    int ABSENT = -1;

    /** The number of members. */
    int size();

    /** Returns NaN for an absent member. */
    double score(Bytes member);

    /** How many members come before one, or a negative number if it is absent. */
    int rank(Bytes member);

    /** Counts the entries that come before this one, which need not exist. */
    int countBefore(double score, Bytes member);

    /** Counts the entries with a lower score. */
    default int countBelow(double score) {
        return countBefore(score, Bytes.EMPTY);
    }

    /** Returns a cursor that stands at a rank below the size. It is valid until the next change. */
    ScoreCursor at(int rank);

    /** As {@link #at(int)}, for a cursor that will go on by about this distance. It is faster in a large set. */
    default ScoreCursor at(int rank, int distance) {
        return at(rank);
    }

    /** Adds or moves a member, and returns its old score or NaN. */
    double put(Bytes member, double score);

    /** Returns the member's score, or NaN if it was absent. */
    double remove(Bytes member);

    /** Removes the entries from one rank up to, but without, another. */
    void removeRange(int from, int to);

    /**
     * Visits about {@code count} entries, and returns the cursor to go on from. Start at 0, and stop when the result is 0. A
     * member that is present throughout is visited at least once.
     */
    long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor);

    /** An independent copy. */
    ScoredMembers copy();

    /** The bytes that it takes, in constant time. */
    long memory();
}
