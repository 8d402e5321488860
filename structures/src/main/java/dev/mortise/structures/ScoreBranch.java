package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.Arrays;

/**
 * An inner node of a {@link ScoreTree}. For each child it has a lower bound of the entries, their number, and either a branch
 * or the number of a leaf. The first child's bound is never consulted.
 */
final class ScoreBranch {
    static final int MAX_CHILDREN = 64;
    static final int MEMORY = 120 + MAX_CHILDREN * 20;

    /** The tree that may change it. Any other must copy it first. */
    final Object owner;
    /** 1 if the children are leaves. */
    final int height;

    final double[] boundScores = new double[MAX_CHILDREN];
    final int[] counts = new int[MAX_CHILDREN];
    final int[] leaves;
    final ScoreBranch[] branches;
    /** Empty unless the score alone cannot tell a child from the one before. */
    final Bytes[] boundMembers = new Bytes[MAX_CHILDREN];

    int size;

    ScoreBranch(Object owner, int height) {
        this.owner = owner;
        this.height = height;
        this.leaves = new int[height == 1 ? MAX_CHILDREN : 0];
        this.branches = new ScoreBranch[height == 1 ? 0 : MAX_CHILDREN];
    }

    ScoreBranch copyFor(Object newOwner) {
        ScoreBranch copy = new ScoreBranch(newOwner, height);
        copy.append(this, 0);
        return copy;
    }

    /** The child in which an entry is or belongs. */
    int childFor(double score, Bytes member) {
        int child = 0;
        for (int width = size; width > 1; width -= width >> 1) {
            child += (width >> 1) & Scores.maskIfBelow(boundScores[child + (width >> 1)], score);
        }
        return child + 1 < size && boundScores[child + 1] == score ? childAmongTies(child + 1, score, member) : child;
    }

    private int childAmongTies(int firstTie, double score, Bytes member) {
        int low = firstTie;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (boundScores[middle] == score && boundMembers[middle].compareTo(member) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** The branch of leaves below this one in which a score belongs. */
    ScoreBranch lowestFor(double score) {
        ScoreBranch branch = this;
        while (branch.height > 1) {
            branch = branch.branches[branch.childFor(score, Bytes.EMPTY)];
        }
        return branch;
    }

    /** Loads each cache line that a descent reads in a branch of leaves. The result means nothing, but must be used. */
    long touch() {
        long sink = 0;
        for (int i = 0; i < MAX_CHILDREN; i += 16) {
            sink += Double.doubleToRawLongBits(boundScores[i] + boundScores[i + 8]) + counts[i] + leaves[i];
        }
        return sink;
    }

    int countBefore(int child) {
        int sum = 0;
        for (int i = 0; i < child; i++) {
            sum += counts[i];
        }
        return sum;
    }

    /** Makes room for a child, which the caller then stores. */
    void open(int child, double boundScore, Bytes boundMember, int count) {
        copy(this, child, child + 1, size - child);
        boundScores[child] = boundScore;
        boundMembers[child] = boundMember;
        counts[child] = count;
        size++;
    }

    void remove(int child) {
        copy(this, child + 1, child, size - child - 1);
        truncate(size - 1);
    }

    /** Adds another branch's children, from one of them on. */
    void append(ScoreBranch source, int from) {
        copy(source, from, size, source.size - from);
        size += source.size - from;
    }

    void truncate(int newSize) {
        Arrays.fill(boundMembers, newSize, size, null);
        if (height > 1) {
            Arrays.fill(branches, newSize, size, null);
        }
        size = newSize;
    }

    private void copy(ScoreBranch source, int from, int to, int count) {
        System.arraycopy(source.boundScores, from, boundScores, to, count);
        System.arraycopy(source.boundMembers, from, boundMembers, to, count);
        System.arraycopy(source.counts, from, counts, to, count);
        System.arraycopy(
                height == 1 ? source.leaves : source.branches, from, height == 1 ? leaves : branches, to, count);
    }
}
