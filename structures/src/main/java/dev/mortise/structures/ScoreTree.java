package dev.mortise.structures;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ObjDoubleConsumer;

/**
 * {@link ScoredMembers} of any number: a B+tree whose branches count the entries below each child.
 *
 * <p>A leaf is one byte array with its scores and members, so a range reads adjacent memory and the collector has nothing to
 * trace. A hash index gives a member's leaf, so {@link #score} takes constant time, and the rest O(log n). A {@link #copy}
 * shares every node, and a later write copies one path, one leaf and one segment of the index. That rules out links between
 * leaves.
 *
 * <p>All leaves are equally deep, none is empty but an only one, and every count equals the size of its subtree.
 */
public final class ScoreTree implements ScoredMembers {
    /** A smaller tree stays in the processor's cache anyway. */
    private static final int MIN_PREFETCHED_SIZE = 16 * 1024;

    private static final int MAX_PREFETCHED_ENTRIES = 256;
    private static final int NONE = ScoreLeaves.NONE;
    private static final int MAX_CHILDREN = ScoreBranch.MAX_CHILDREN;

    private final ScoreLeaves leaves;
    private Object owner = new Object();
    private ScoreBranch root;
    private int size;
    /** Of the branches and the members in their bounds. */
    private long branchMemory = ScoreBranch.MEMORY;

    /** Starts empty. */
    public ScoreTree() {
        leaves = new ScoreLeaves();
        root = new ScoreBranch(owner, 1);
        root.open(0, 0, Bytes.EMPTY, 0);
        root.leaves[0] = leaves.create();
    }

    ScoreTree(ScoreLeaves leaves, ScoreBranch root, long branchMemory) {
        this.leaves = leaves;
        this.root = root;
        this.owner = root.owner;
        this.size = root.countBefore(root.size);
        this.branchMemory = branchMemory;
    }

    private ScoreTree(ScoreTree source) {
        leaves = source.leaves.copy();
        root = source.root;
        size = source.size;
        branchMemory = source.branchMemory;
        source.owner = new Object();
    }

    @Override
    public ScoreTree copy() {
        return new ScoreTree(this);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long memory() {
        return 200 + branchMemory + leaves.memory();
    }

    @Override
    public double score(Bytes member) {
        return leaves.score(member, SeededHash.of(member));
    }

    /** Gives each member's score, or NaN. The cache misses overlap, so it is faster than one by one. */
    public void scores(Bytes[] members, int count, double[] scores) {
        if (count > 0) {
            leaves.scores(members, count, scores);
        }
    }

    @Override
    public int rank(Bytes member) {
        ScoreLeaves.Place place = leaves.find(member, SeededHash.of(member));
        return place == null ? ABSENT : rankOf(place.score(), member, place.index());
    }

    @Override
    public int countBefore(double score, Bytes member) {
        return rankOf(score, member, ABSENT);
    }

    private int rankOf(double score, Bytes member, int indexInLeaf) {
        int before = 0;
        for (ScoreBranch branch = root; ; ) {
            int child = branch.childFor(score, member);
            before += branch.countBefore(child);
            if (branch.height == 1) {
                return before
                        + (indexInLeaf == ABSENT
                                ? leaves.get(branch.leaves[child]).countBefore(score, member)
                                : indexInLeaf);
            }
            branch = branch.branches[child];
        }
    }

    @Override
    public ScoreCursor at(int rank) {
        return at(rank, 0);
    }

    @Override
    public ScoreCursor at(int rank, int distance) {
        int left = Objects.checkIndex(rank, size);
        int total = size;
        for (ScoreBranch branch = root; ; ) {
            int child = 0;
            if (left <= total / 2) {
                while (left >= branch.counts[child]) {
                    left -= branch.counts[child++];
                }
            } else {
                for (child = branch.size, left -= total; left < 0; ) {
                    left += branch.counts[--child];
                }
            }
            total = branch.counts[child];
            if (branch.height == 1) {
                long loaded =
                        distance == 0 || size < MIN_PREFETCHED_SIZE ? 0 : touchLeaves(branch, child, left, distance);
                ScoreCursor cursor = new ScoreCursor(this, leaves.get(branch.leaves[child]), left, rank);
                cursor.sink = loaded;
                return cursor;
            }
            branch = branch.branches[child];
        }
    }

    private long touchLeaves(ScoreBranch branch, int first, int indexInFirst, int distance) {
        int step = Integer.signum(distance);
        long uncovered = Math.min(Math.abs(distance), MAX_PREFETCHED_ENTRIES)
                + (long) (step > 0 ? indexInFirst : branch.counts[first] - 1 - indexInFirst);
        long sink = 0;
        for (int child = first; uncovered > 0 && child >= 0 && child < branch.size; child += step) {
            sink += leaves.touch(branch.leaves[child]);
            uncovered -= branch.counts[child];
        }
        return sink;
    }

    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        return leaves.scan(cursor, count, visitor);
    }

    /**
     * Loads what finding these members, and inserting at these scores, will read, so that the cache misses overlap.
     *
     * @return a number that means nothing, but must be used, or the compiler drops the loads
     */
    public long prefetch(int[] memberHashes, int memberCount, double[] scores, int scoreCount) {
        long[] found = new long[Math.max(memberCount, scoreCount)];
        long sink = leaves.findAll(memberHashes, found, memberCount) + leaves.touchAll(found, memberCount);
        ScoreBranch[] lowest = new ScoreBranch[scoreCount + memberCount];
        for (int i = 0; i < scoreCount; i++) {
            lowest[i] = root.lowestFor(scores[i]);
        }
        for (int i = 0; i < memberCount; i++) {
            lowest[scoreCount + i] = root.lowestFor(
                    found[i] == NONE ? 0 : leaves.get((int) found[i]).scoreAt(0));
        }
        for (ScoreBranch branch : lowest) {
            sink += branch.touch();
        }
        for (int i = 0; i < scoreCount; i++) {
            found[i] = lowest[i].leaves[lowest[i].childFor(scores[i], Bytes.EMPTY)];
        }
        return sink + leaves.touchAll(found, scoreCount);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public double put(Bytes member, double score) {
        int hash = SeededHash.of(member);
        ScoreLeaves.Place old = leaves.find(member, hash);
        if (old == null) {
            leaves.reindex(hash, NONE, insert(score, member));
            return Double.NaN;
        }
        if (old.score() != score) {
            // The member may be a view of the leaf that it is about to leave.
            Bytes stable = member.array() == leaves.get(old.leaf()).array() ? member.copy() : member;
            cut(old.score(), stable, old.index(), 1);
            leaves.reindex(hash, old.leaf(), insert(score, stable));
        }
        return old.score();
    }

    /** Returns the entry's leaf. */
    private int insert(double score, Bytes member) {
        if (size == Integer.MAX_VALUE) {
            throw new IllegalStateException("a tree holds at most " + Integer.MAX_VALUE + " entries");
        }
        if (root.size == MAX_CHILDREN) {
            ScoreBranch old = root;
            root = newBranch(old.height + 1);
            root.open(0, 0, Bytes.EMPTY, size);
            root.branches[0] = old;
        }
        int leaf = insert(ownRoot(), score, member);
        size++;
        return leaf;
    }

    /** Splits full nodes on the way down, so the branch has room for one more child. */
    private int insert(ScoreBranch branch, double score, Bytes member) {
        int child = branch.childFor(score, member);
        if (branch.height == 1) {
            return insertInLeaf(branch, child, score, member);
        }
        if (branch.branches[child].size == MAX_CHILDREN) {
            splitBranch(branch, child);
            child = branch.childFor(score, member);
        }
        int leaf = insert(own(branch, child), score, member);
        branch.counts[child]++;
        return leaf;
    }

    private int insertInLeaf(ScoreBranch branch, int firstChoice, double score, Bytes member) {
        int child = firstChoice;
        PackedScores entries = leaves.get(branch.leaves[child]);
        int at = entries.countBefore(score, member);
        // Not by the room in its array: one long member makes that large enough for thousands of short ones.
        if (PackedScores.bytesFor(member) > ScoreLeaves.LEAF_SIZE - entries.usedBytes() && entries.size() > 1) {
            int needed = PackedScores.bytesFor(member);
            if (!share(branch, child, child + 1, needed) && !share(branch, child, child - 1, needed)) {
                splitLeaf(branch, child, splitPoint(entries, at));
            }
            child = branch.childFor(score, member);
            at = leaves.get(branch.leaves[child]).countBefore(score, member);
        }
        leaves.insert(branch.leaves[child], at, score, member);
        branch.counts[child]++;
        return branch.leaves[child];
    }

    /** Hands entries of a full leaf to a neighbour that has room. Splits alone would leave a third of every leaf empty. */
    private boolean share(ScoreBranch branch, int child, int neighbour, int needed) {
        boolean upwards = neighbour > child;
        int count = neighbour < 0 || neighbour == branch.size
                ? 0
                : leaves.countToShare(branch.leaves[child], branch.leaves[neighbour], upwards, needed);
        if (count == 0) {
            return false;
        }
        int from = upwards ? branch.counts[child] - count : 0;
        leaves.move(
                branch.leaves[child],
                from,
                from + count,
                branch.leaves[neighbour],
                upwards ? 0 : branch.counts[neighbour]);
        branch.counts[child] -= count;
        branch.counts[neighbour] += count;
        int upper = Math.max(child, neighbour);
        Bytes bound = boundMember(
                leaves.get(branch.leaves[upper - 1]),
                branch.counts[upper - 1] - 1,
                leaves.get(branch.leaves[upper]),
                0);
        branchMemory += memoryOf(bound) - memoryOf(branch.boundMembers[upper]);
        branch.boundMembers[upper] = bound;
        branch.boundScores[upper] = leaves.get(branch.leaves[upper]).scoreAt(0);
        return true;
    }

    /** Entries that arrive in order, either way, leave full leaves behind them. */
    private int splitPoint(PackedScores entries, int insertedAt) {
        int count = entries.size();
        if (insertedAt == count && countBefore(entries.scoreAt(0), entries.memberAt(0)) + count == size) {
            return count - 1;
        }
        return insertedAt == 0 && countBefore(entries.scoreAt(0), entries.memberAt(0)) == 0 ? 1 : count / 2;
    }

    private void splitLeaf(ScoreBranch branch, int child, int at) {
        PackedScores entries = leaves.get(branch.leaves[child]);
        double boundScore = entries.scoreAt(at);
        Bytes boundMember = boundMember(entries, at - 1, entries, at);
        int upper = leaves.create();
        branch.open(child + 1, boundScore, boundMember, entries.size() - at);
        branch.leaves[child + 1] = upper;
        branch.counts[child] = at;
        branchMemory += memoryOf(boundMember);
        leaves.moveTail(branch.leaves[child], at, upper);
    }

    /** What a bound needs besides the score to come between two neighbouring entries. */
    static Bytes boundMember(PackedScores lower, int lowerIndex, PackedScores upper, int upperIndex) {
        return lower.scoreAt(lowerIndex) == upper.scoreAt(upperIndex)
                ? shortestAbove(lower.memberAt(lowerIndex), upper.memberAt(upperIndex))
                : Bytes.EMPTY;
    }

    /** The shortest start of {@code upper} that sorts after {@code lower}. */
    private static Bytes shortestAbove(Bytes lower, Bytes upper) {
        int shared = Arrays.mismatch(
                lower.array(),
                lower.offset(),
                lower.offset() + lower.length(),
                upper.array(),
                upper.offset(),
                upper.offset() + upper.length());
        return upper.slice(0, shared + 1).copy();
    }

    private void splitBranch(ScoreBranch parent, int child) {
        ScoreBranch lower = own(parent, child);
        ScoreBranch upper = newBranch(lower.height);
        upper.append(lower, MAX_CHILDREN / 2);
        lower.truncate(MAX_CHILDREN / 2);
        parent.open(child + 1, upper.boundScores[0], upper.boundMembers[0], upper.countBefore(upper.size));
        upper.boundMembers[0] = Bytes.EMPTY;
        parent.branches[child + 1] = upper;
        parent.counts[child] -= parent.counts[child + 1];
    }

    @Override
    public double remove(Bytes member) {
        int hash = SeededHash.of(member);
        ScoreLeaves.Place place = leaves.find(member, hash);
        if (place == null) {
            return Double.NaN;
        }
        leaves.reindex(hash, place.leaf(), NONE);
        cut(place.score(), member, place.index(), 1);
        return place.score();
    }

    @Override
    public void removeRange(int from, int to) {
        Objects.checkFromToIndex(from, to, size);
        for (int left = to - from; left > 0; ) {
            ScoreCursor first = at(from);
            ScoreLeaves.Place place = requireNonNull(leaves.find(first.member(), SeededHash.of(first.member())));
            int count = Math.min(left, leaves.get(place.leaf()).size() - place.index());
            leaves.reindexRun(place.leaf(), place.index(), place.index() + count, NONE);
            cut(place.score(), first.member(), place.index(), count);
            left -= count;
        }
    }

    /** Removes a run of entries from the leaf of the first, and leaves their index entries to the caller. */
    private void cut(double score, Bytes member, int indexInLeaf, int count) {
        cut(ownRoot(), score, member, indexInLeaf, count);
        size -= count;
        while (root.size == 1 && root.height > 1) {
            root = root.branches[0];
            branchMemory -= ScoreBranch.MEMORY;
        }
    }

    private void cut(ScoreBranch branch, double score, Bytes member, int indexInLeaf, int count) {
        int child = branch.childFor(score, member);
        if (branch.height == 1) {
            leaves.cut(branch.leaves[child], indexInLeaf, indexInLeaf + count);
        } else {
            cut(own(branch, child), score, member, indexInLeaf, count);
        }
        branch.counts[child] -= count;
        if (branch.size > 1 && branch.counts[child] == 0) {
            discard(branch, child);
        } else if (branch.size > 1 && fill(branch, child) < 0.25) {
            int lower = child == 0 ? 0 : child - 1;
            if (fill(branch, lower) + fill(branch, lower + 1) < 0.8) {
                merge(branch, lower);
            }
        }
    }

    private double fill(ScoreBranch branch, int child) {
        return branch.height == 1
                ? leaves.get(branch.leaves[child]).usedBytes() * (1.0 / ScoreLeaves.LEAF_SIZE)
                : branch.branches[child].size * (1.0 / MAX_CHILDREN);
    }

    /** Drops a child without entries: a leaf, or a line of only children down to one. */
    private void discard(ScoreBranch parent, int child) {
        ScoreBranch lowest = parent;
        int at = child;
        for (; lowest.height > 1; at = 0) {
            lowest = lowest.branches[at];
            branchMemory -= ScoreBranch.MEMORY;
        }
        leaves.discard(lowest.leaves[at]);
        branchMemory -= memoryOf(parent.boundMembers[Math.max(1, child)]);
        parent.remove(child);
        parent.boundMembers[0] = Bytes.EMPTY;
    }

    private void merge(ScoreBranch parent, int lower) {
        int upper = lower + 1;
        if (parent.height == 1) {
            leaves.moveTail(parent.leaves[upper], 0, parent.leaves[lower]);
            leaves.discard(parent.leaves[upper]);
            branchMemory -= memoryOf(parent.boundMembers[upper]);
        } else {
            ScoreBranch target = own(parent, lower);
            int joint = target.size;
            target.append(parent.branches[upper], 0);
            target.boundScores[joint] = parent.boundScores[upper];
            target.boundMembers[joint] = parent.boundMembers[upper];
            branchMemory -= ScoreBranch.MEMORY;
        }
        parent.counts[lower] += parent.counts[upper];
        parent.remove(upper);
    }

    static long memoryOf(Bytes boundMember) {
        return boundMember.isEmpty() ? 0 : 44L + boundMember.length();
    }

    private ScoreBranch newBranch(int height) {
        branchMemory += ScoreBranch.MEMORY;
        return new ScoreBranch(owner, height);
    }

    @SuppressWarnings("ReferenceEquality")
    private ScoreBranch ownRoot() {
        if (root.owner != owner) {
            root = root.copyFor(owner);
        }
        return root;
    }

    @SuppressWarnings("ReferenceEquality")
    private ScoreBranch own(ScoreBranch parent, int child) {
        if (parent.branches[child].owner != owner) {
            parent.branches[child] = parent.branches[child].copyFor(owner);
        }
        return parent.branches[child];
    }

    /** Throws {@link IllegalStateException} if the structure is inconsistent. For tests. */
    public void checkInvariants() {
        boolean holds = leaves.indexedCount() == size
                && root.countBefore(root.size) == size
                && checkedMemory(root) == branchMemory;
        for (int rank = 0; rank < size && holds; rank++) {
            ScoreCursor entry = at(rank);
            holds = rank(entry.member()) == rank && countBefore(entry.score(), entry.member()) == rank;
        }
        if (!holds) {
            throw new IllegalStateException("broken invariant: totals, order or index");
        }
    }

    private long checkedMemory(ScoreBranch branch) {
        long memory = ScoreBranch.MEMORY;
        for (int child = 0; child < branch.size; child++) {
            ScoreBranch below = branch.height == 1 ? null : branch.branches[child];
            int count = below == null ? leaves.get(branch.leaves[child]).size() : below.countBefore(below.size);
            boolean overfull = below == null && count > ScoreLeaves.LEAF_SIZE / PackedScores.bytesFor(Bytes.EMPTY);
            if (count != branch.counts[child] || (count == 0 && size > 0) || overfull) {
                throw new IllegalStateException("broken invariant: counts");
            }
            memory += memoryOf(branch.boundMembers[child]) + (below == null ? 0 : checkedMemory(below));
        }
        return memory;
    }
}
