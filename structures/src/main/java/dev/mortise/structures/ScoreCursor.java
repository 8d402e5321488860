package dev.mortise.structures;

import dev.mortise.api.Bytes;

/** A place among {@link ScoredMembers}. It may step past either end, but must not be read there. */
public final class ScoreCursor {
    private final ScoredMembers members;
    private PackedScores run;
    private int index;
    private int rank;

    /** Takes what was loaded ahead, so that the compiler cannot drop the loads. */
    long sink;

    ScoreCursor(ScoredMembers members, PackedScores run, int index, int rank) {
        this.members = members;
        this.run = run;
        this.index = index;
        this.rank = rank;
    }

    /** How many members come before this one. */
    public int rank() {
        return rank;
    }

    /** The member's score. */
    public double score() {
        return run.scoreAt(index);
    }

    /** A view that is valid until the next change. */
    public Bytes member() {
        return run.memberAt(index);
    }

    /** Moves by a number of ranks, which may be negative. */
    public void move(int distance) {
        rank += distance;
        index += distance;
        if ((index < 0 || index >= run.size()) && rank >= 0 && rank < members.size()) {
            ScoreCursor found = members.at(rank);
            run = found.run;
            index = found.index;
        }
    }
}
