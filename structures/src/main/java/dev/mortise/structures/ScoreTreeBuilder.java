package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Builds a {@link ScoreTree} from entries that come highest first, as files have them: leaf by leaf, and then the branches. */
public final class ScoreTreeBuilder {
    /** Leaves room in each branch, so that the first writes split none. */
    private static final int CHILDREN = ScoreBranch.MAX_CHILDREN * 7 / 8;

    private static final int MAX_LEAF_ENTRIES = ScoreLeaves.LEAF_SIZE / PackedScores.bytesFor(Bytes.EMPTY) + 1;
    private static final int EMPTY_LEAF_BYTES = PackedScores.empty().usedBytes();

    private final ScoreLeaves leaves = new ScoreLeaves();
    private final List<Integer> leafNumbers = new ArrayList<>();
    private final Object owner = new Object();
    private final Consumer<Bytes> onDuplicate;
    private long branchMemory;

    // The entries of the next leaf.
    private final Bytes[] members = new Bytes[MAX_LEAF_ENTRIES];
    private final double[] scores = new double[MAX_LEAF_ENTRIES];
    private final int[] hashes = new int[MAX_LEAF_ENTRIES];
    private int count;
    private long bytes = EMPTY_LEAF_BYTES;

    /** {@code onDuplicate} gets a member that has come twice, some time after the second, and must throw. */
    public ScoreTreeBuilder(Consumer<Bytes> onDuplicate) {
        this.onDuplicate = onDuplicate;
    }

    /** Takes an entry, whose bytes must not change. Returns false, and does not take it, unless it is below the last one. */
    public boolean add(Bytes member, double score) {
        if (count > 0
                && !(score < scores[count - 1]
                        || (score == scores[count - 1] && member.compareTo(members[count - 1]) < 0))) {
            return false;
        }
        if (count > 0 && bytes + PackedScores.bytesFor(member) > ScoreLeaves.LEAF_SIZE) {
            finishLeaf();
        }
        members[count] = member;
        scores[count] = score;
        hashes[count++] = SeededHash.of(member);
        bytes += PackedScores.bytesFor(member);
        return true;
    }

    private void finishLeaf() {
        int leaf = leaves.create();
        leafNumbers.add(leaf);
        leaves.findAll(hashes, new long[count], count); // Overlaps the cache misses.
        for (int i = count - 1; i >= 0; i--) {
            if (leaves.find(members[i], hashes[i]) != null) {
                onDuplicate.accept(members[i]);
            }
            leaves.insert(leaf, count - 1 - i, scores[i], members[i]);
            leaves.reindex(hashes[i], ScoreLeaves.NONE, leaf);
        }
        count = 0;
        bytes = EMPTY_LEAF_BYTES;
    }

    /** Ends the builder's use. */
    public ScoreTree build() {
        finishLeaf();
        Collections.reverse(leafNumbers);
        int height = 1;
        int leavesPerChild = 1;
        for (; leafNumbers.size() > (long) leavesPerChild * CHILDREN; leavesPerChild *= CHILDREN) {
            height++;
        }
        ScoreBranch root = branch(height, leavesPerChild, 0);
        return new ScoreTree(leaves, root, branchMemory);
    }

    private ScoreBranch branch(int height, int leavesPerChild, int firstLeaf) {
        ScoreBranch branch = new ScoreBranch(owner, height);
        branchMemory += ScoreBranch.MEMORY;
        for (int child = 0, at = firstLeaf;
                child < CHILDREN && at < leafNumbers.size();
                child++, at += leavesPerChild) {
            PackedScores entries = leaves.get(leafNumbers.get(at));
            Bytes boundMember = child == 0 ? Bytes.EMPTY : boundMemberAt(at);
            branchMemory += ScoreTree.memoryOf(boundMember);
            branch.open(child, child == 0 ? 0 : entries.scoreAt(0), boundMember, entries.size());
            if (height == 1) {
                branch.leaves[child] = leafNumbers.get(at);
            } else {
                ScoreBranch below = branch(height - 1, leavesPerChild / CHILDREN, at);
                branch.branches[child] = below;
                branch.counts[child] = below.countBefore(below.size);
            }
        }
        return branch;
    }

    private Bytes boundMemberAt(int leaf) {
        PackedScores lower = leaves.get(leafNumbers.get(leaf - 1));
        return ScoreTree.boundMember(lower, lower.size() - 1, leaves.get(leafNumbers.get(leaf)), 0);
    }
}
