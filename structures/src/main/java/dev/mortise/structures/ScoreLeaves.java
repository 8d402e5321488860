package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.Arrays;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The leaves of a {@link ScoreTree}, and the index that says in which of them a member is. */
final class ScoreLeaves {
    /** Sixteen cache lines: a leaf is read whole to find a member. One with long members grows instead. */
    static final int LEAF_SIZE = 1008;

    static final int NONE = (int) HashIndex.NONE;

    private static final int CACHE_LINE = 64;

    private final PageTable pages;
    private final HashIndex index;

    /** Where a member is. */
    record Place(int leaf, int index, double score) {}

    ScoreLeaves() {
        this(new PageTable(), new HashIndex());
    }

    private ScoreLeaves(PageTable pages, HashIndex index) {
        this.pages = pages;
        this.index = index;
    }

    ScoreLeaves copy() {
        return new ScoreLeaves(pages.copy(), index.copy());
    }

    int create() {
        return pages.add(new byte[LEAF_SIZE]);
    }

    void discard(int leaf) {
        pages.remove(leaf);
    }

    PackedScores get(int leaf) {
        return PackedScores.inPage(pages.get(leaf));
    }

    @Nullable
    Place find(Bytes member, int hash) {
        for (int skip = 0; ; skip++) {
            int leaf = (int) index.find(hash, skip);
            if (leaf == NONE) {
                return null;
            }
            PackedScores entries = get(leaf);
            int at = entries.rank(member);
            if (at != ScoredMembers.ABSENT) {
                return new Place(leaf, at, entries.scoreAt(at));
            }
        }
    }

    void scores(Bytes[] members, int count, double[] scores) {
        int[] hashes = new int[count];
        for (int i = 0; i < count; i++) {
            hashes[i] = SeededHash.of(members[i]);
        }
        long[] likelyLeaves = new long[count];
        scores[0] = (double) index.findAll(hashes, likelyLeaves, count); // Or the compiler would drop its loads.
        for (int i = 0, at = 0; i < count; i++) {
            scores[i] = Double.NaN;
            if (likelyLeaves[i] != NONE) {
                PackedScores entries = get((int) likelyLeaves[i]);
                // Sets of the same things often have them in the same order.
                at = at + 1 < entries.size() && entries.memberAt(at + 1).equals(members[i])
                        ? at + 1
                        : entries.rank(members[i]);
                scores[i] = at == ScoredMembers.ABSENT ? score(members[i], hashes[i]) : entries.scoreAt(at);
            }
        }
    }

    /** Returns NaN for an absent member. */
    double score(Bytes member, int hash) {
        Place place = find(member, hash);
        return place == null ? Double.NaN : place.score();
    }

    /** Adds an entry, and leaves the index to the caller. */
    @SuppressWarnings("ReferenceEquality")
    void insert(int leaf, int at, double score, Bytes member) {
        byte[] page = pages.edit(leaf);
        PackedScores entries = PackedScores.inPage(page);
        entries.insert(at, score, member);
        if (entries.array() != page) {
            pages.set(leaf, entries.array());
        }
    }

    /** Removes entries, and leaves the index to the caller. */
    void cut(int leaf, int from, int to) {
        PackedScores entries = PackedScores.inPage(pages.edit(leaf));
        entries.removeRange(from, to);
        if (entries.array().length > LEAF_SIZE && entries.usedBytes() < entries.array().length / 2) {
            pages.set(
                    leaf,
                    entries.resized(Math.max(LEAF_SIZE, entries.usedBytes())).array());
        }
    }

    /** Notes that a member has gone from one leaf to another. Either may be {@link #NONE}. */
    void reindex(int hash, int from, int to) {
        if (from == NONE) {
            index.add(hash, to);
        } else if (to == NONE) {
            index.remove(hash, from);
        } else if (from != to) {
            index.replace(hash, from, to);
        }
    }

    /** Notes that a run of a leaf's members is about to go to another leaf, or with {@link #NONE} to be removed. */
    void reindexRun(int leaf, int from, int to, int target) {
        PackedScores entries = get(leaf);
        int[] hashes = new int[to - from];
        Arrays.setAll(hashes, i -> SeededHash.of(entries.memberAt(from + i)));
        if (hashes.length > 2) {
            index.findAll(hashes, new long[hashes.length], hashes.length); // Overlaps the cache misses.
        }
        for (int hash : hashes) {
            reindex(hash, leaf, target);
        }
    }

    /** Moves a leaf's entries, from one of them on, to the end of another leaf. */
    void moveTail(int leaf, int from, int target) {
        move(leaf, from, get(leaf).size(), target, get(target).size());
    }

    /** Moves a run of a leaf's entries to a place in another leaf. */
    void move(int leaf, int from, int to, int target, int at) {
        PackedScores entries = get(leaf);
        reindexRun(leaf, from, to, target);
        for (int i = from; i < to; i++) {
            insert(target, at + i - from, entries.scoreAt(i), entries.memberAt(i));
        }
        cut(leaf, from, to);
    }

    /** How many entries a full leaf can hand to a neighbour, from its end or its start, so that either then has room for so many bytes. */
    int countToShare(int leaf, int neighbour, boolean fromEnd, int needed) {
        PackedScores entries = get(leaf);
        int room = LEAF_SIZE - get(neighbour).usedBytes();
        int count = 0;
        int moved = 0;
        while (room >= LEAF_SIZE / 8 && count < entries.size() - 1 && moved < room / 2) {
            moved += PackedScores.bytesFor(entries.memberAt(fromEnd ? entries.size() - 1 - count : count));
            count++;
        }
        return room - moved >= needed && LEAF_SIZE - entries.usedBytes() + moved >= needed ? count : 0;
    }

    long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        return index.scanEntries(cursor, count, (hash, leaf) -> visit(get((int) leaf), hash, visitor));
    }

    /** The index has no more of a member than its hash and its leaf. */
    private void visit(PackedScores entries, int hash, ObjDoubleConsumer<Bytes> visitor) {
        boolean isOnlyOne = index.find(hash, 1) == NONE;
        for (int at = entries.nextWithHash(0, hash); at != ScoredMembers.ABSENT; ) {
            visitor.accept(entries.memberAt(at), entries.scoreAt(at));
            at = isOnlyOne ? ScoredMembers.ABSENT : entries.nextWithHash(at + 1, hash);
        }
    }

    /** Stores the leaves that members with these hashes are probably in. The result is as that of {@link HashIndex#findAll}. */
    long findAll(int[] hashes, long[] leaves, int count) {
        return index.findAll(hashes, leaves, count);
    }

    /** Loads leaves, so that their cache misses overlap. The result means nothing, but must be used. */
    long touchAll(long[] leaves, int count) {
        long sink = 0;
        for (int i = 0; i < count; i++) {
            if (leaves[i] != NONE) {
                sink += touch((int) leaves[i]);
            }
        }
        return sink;
    }

    long touch(int leaf) {
        byte[] page = pages.get(leaf);
        long sink = page[LEAF_SIZE - 1];
        for (int at = 0; at < LEAF_SIZE; at += CACHE_LINE) {
            sink += page[at];
        }
        return sink;
    }

    long indexedCount() {
        return index.size();
    }

    long memory() {
        return pages.memory() + index.memory();
    }
}
