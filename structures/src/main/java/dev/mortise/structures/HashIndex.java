package dev.mortise.structures;

import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Maps hashes to numbers, such as the addresses of records. The caller keeps the keys and compares them.
 *
 * <p>Extendible hashing: the top bits of a hash choose a segment through a directory, and the segment is probed
 * linearly. A slot is one {@code long} holding 29 bits of the hash and the value, so growing never touches a key and the
 * collector has nothing to trace. A full segment splits and two sparse ones merge; no operation moves more than two
 * segments, so there is no pause to rehash.
 *
 * <p>Not thread-safe. Reads change no field.
 */
public final class HashIndex {
    /** What {@link #find} returns when there is nothing more. It cannot be stored. */
    public static final long NONE = 0;

    /** How many bits a value may have. */
    public static final int VALUE_BITS = 35;

    private static final int TAG_BITS = Long.SIZE - VALUE_BITS;
    private static final long VALUE_MASK = (1L << VALUE_BITS) - 1;
    private static final int MIN_SLOTS = 8;
    private static final int NEAR_SLOTS = 8;
    static final int SEGMENT_SLOTS = 4096;

    /** Bounds the directory when hashes are poor; a segment this deep grows instead of splitting. */
    static final int MAX_DEPTH = 20;

    private Object owner = new Object();
    private Segment[] directory = {new Segment(owner, 0, new long[MIN_SLOTS])};
    /** The slots of each entry of the directory, so that a lookup takes one step less. */
    private long[][] slotsByPrefix = {directory[0].slots};

    private int depth;
    private int segmentsAtFullDepth = 1;
    private long size;
    private long slotCount = MIN_SLOTS;

    /** Holds the entries whose tags share their top {@code depth} bits. */
    static final class Segment {
        /** The index that may change it. Any other must copy it first. */
        final Object owner;

        long[] slots;
        int depth;
        int count;

        Segment(Object owner, int depth, long[] slots) {
            this.owner = owner;
            this.depth = depth;
            this.slots = slots;
        }

        boolean isFull() {
            return count >= slots.length - 1 - slots.length / 7;
        }

        void add(long entry) {
            int mask = slots.length - 1;
            int at = home(tagOf(entry), mask);
            while (slots[at] != 0) {
                at = (at + 1) & mask;
            }
            slots[at] = entry;
            count++;
        }

        void addAll(long[] entries) {
            for (long entry : entries) {
                if (entry != 0) {
                    add(entry);
                }
            }
        }

        int slotOf(long entry) {
            int mask = slots.length - 1;
            for (int at = home(tagOf(entry), mask); slots[at] != 0; at = (at + 1) & mask) {
                if (slots[at] == entry) {
                    return at;
                }
            }
            throw new IllegalArgumentException("no such entry");
        }

        /** Moves later entries of the run into the gap, so that no tombstone is needed. */
        void remove(long entry) {
            int mask = slots.length - 1;
            int gap = slotOf(entry);
            for (int at = (gap + 1) & mask; slots[at] != 0; at = (at + 1) & mask) {
                if (((at - home(tagOf(slots[at]), mask)) & mask) >= ((at - gap) & mask)) {
                    slots[gap] = slots[at];
                    gap = at;
                }
            }
            slots[gap] = 0;
            count--;
        }
    }

    /** Takes an entry, with as much of its hash as the index keeps: see {@link #cannotTellApart}. */
    @FunctionalInterface
    interface EntryVisitor {
        /** Takes one entry. */
        void visit(int hash, long value);
    }

    /** Starts empty. */
    public HashIndex() {}

    /** An independent copy, which shares each segment until either index writes to it. */
    public HashIndex copy() {
        HashIndex copy = new HashIndex();
        copy.directory = directory.clone();
        copy.slotsByPrefix = slotsByPrefix.clone();
        copy.depth = depth;
        copy.segmentsAtFullDepth = segmentsAtFullDepth;
        copy.size = size;
        copy.slotCount = slotCount;
        owner = new Object();
        return copy;
    }

    /** Gives an empty index the segments that this many entries need, so that none has to split. */
    public void reserve(long entries) {
        int wanted = Math.min(MAX_DEPTH, Long.SIZE - Long.numberOfLeadingZeros(entries / (SEGMENT_SLOTS * 6 / 7)));
        if (size == 0 && wanted > depth) {
            Segment[] segments = new Segment[1 << wanted];
            Arrays.setAll(segments, i -> new Segment(owner, wanted, new long[SEGMENT_SLOTS]));
            setDirectory(segments);
            depth = wanted;
            segmentsAtFullDepth = segments.length;
            slotCount = (long) segments.length * SEGMENT_SLOTS;
        }
    }

    /** The number of entries. */
    public long size() {
        return size;
    }

    /** The bytes that the index takes. */
    public long memory() {
        return slotCount * Long.BYTES + directory.length * 44L;
    }

    /**
     * Returns a value that may belong to the hash, or {@link #NONE}. If its key turns out to differ, which is rare, ask
     * again with {@code skip} one higher.
     */
    public long find(int hash, int skip) {
        int tag = tag(hash);
        long[] slots = slotsByPrefix[tag >>> (TAG_BITS - depth)];
        int mask = slots.length - 1;
        int toSkip = skip;
        for (int at = home(tag, mask); ; at = (at + 1) & mask) {
            long entry = slots[at];
            if (entry == 0 || (tagOf(entry) == tag && toSkip-- == 0)) {
                return entry & VALUE_MASK;
            }
        }
    }

    /**
     * Stores {@code find(hash, 0)} for many hashes. It is several times as fast as that call when the index is larger than the
     * processor's cache: a first pass only loads slots, so that the misses overlap.
     *
     * @return a number that means nothing, but must be used, or the compiler drops that pass
     */
    public long findAll(int[] hashes, long[] values, int count) {
        long sink = touchAll(hashes, values, count);
        long[][] arrays = slotsByPrefix;
        for (int i = 0; i < count; i++) {
            long near = findNear(arrays[(int) (values[i] >>> Integer.SIZE)], (int) values[i], tag(hashes[i]));
            values[i] = near == NONE ? find(hashes[i], 0) : near;
        }
        return sink;
    }

    /** The first pass of {@link #findAll} alone. It leaves each hash's segment and slot in {@code values}. */
    public long touchAll(int[] hashes, long[] values, int count) {
        long[][] arrays = slotsByPrefix;
        int shift = TAG_BITS - depth;
        // Known without reading an array's header, which would be one more miss to wait for.
        int mask = (depth == 0 ? arrays[0].length : SEGMENT_SLOTS) - 1;
        for (int i = 0; i < count; i++) {
            int tag = tag(hashes[i]);
            values[i] = (long) (tag >>> shift) << Integer.SIZE | home(tag, mask);
        }
        // The shorter this loop, the more of its loads are under way at once.
        long sink = 0;
        for (int i = 0; i < count; i++) {
            long[] slots = arrays[(int) (values[i] >>> Integer.SIZE)];
            sink += slots[(int) values[i]] + slots[((int) values[i] + NEAR_SLOTS - 1) & mask];
        }
        return sink;
    }

    /** Searches the first slots of a run, where nearly all entries are, with no branch to mispredict. */
    private static long findNear(long[] slots, int home, int tag) {
        int mask = slots.length - 1;
        long found = NONE;
        for (int i = NEAR_SLOTS - 1; i >= 0; i--) {
            long value = slots[(home + i) & mask] ^ ((long) tag << VALUE_BITS);
            long allOnesIfMatch = ((value >>> VALUE_BITS) - 1) >> 63;
            found ^= (found ^ value) & allOnesIfMatch;
        }
        return found;
    }

    /** Adds an entry, even if another has its hash. */
    public void add(int hash, long value) {
        long entry = entry(hash, value);
        int tag = tag(hash);
        Segment segment = ownSegment(tag);
        while (segment.isFull()) {
            if (segment.slots.length < SEGMENT_SLOTS || segment.depth == MAX_DEPTH) {
                resize(segment, tag, segment.slots.length * 2);
            } else {
                split(segment, tag);
            }
            segment = segment(tag);
        }
        segment.add(entry);
        size++;
    }

    /** Changes the value of an entry that exists. */
    public void replace(int hash, long oldValue, long newValue) {
        Segment segment = ownSegment(tag(hash));
        segment.slots[segment.slotOf(entry(hash, oldValue))] = entry(hash, newValue);
    }

    /** Removes an entry that exists. */
    public void remove(int hash, long value) {
        int tag = tag(hash);
        Segment segment = ownSegment(tag);
        segment.remove(entry(hash, value));
        size--;
        if (segment.count < segment.slots.length / 5) {
            shrink(segment, tag);
        }
    }

    /**
     * Visits about {@code count} values, and returns the cursor to go on from. Start at 0, and stop when the result is 0.
     *
     * <p>A cursor is a position among the hashes, not the slots, so an entry that is present throughout is visited exactly
     * once, whatever changes between calls. The visitor must not change the index.
     */
    public long scan(long cursor, int count, LongConsumer visitor) {
        return scanEntries(cursor, count, (hash, value) -> visitor.accept(value));
    }

    /** As {@link #scan}, with the hashes. */
    long scanEntries(long cursor, int count, EntryVisitor visitor) {
        return new IndexScan(directory, depth, visitor).advance(cursor, count);
    }

    /** Whether two hashes are the same in the bits that the index keeps. */
    static boolean cannotTellApart(int first, int second) {
        return tag(first) == tag(second);
    }

    /** Returns any value with the same chance, or {@link #NONE} if there is none. */
    public long random(RandomGenerator random) {
        while (size > 0) {
            long[] slots = randomSegment(random).slots;
            long entry = slots[random.nextInt(slots.length)];
            if (entry != 0) {
                return entry & VALUE_MASK;
            }
        }
        return NONE;
    }

    /** Visits up to {@code count} neighbours from a random place. That is less even than {@link #random}, and costs one cache miss. */
    public void sample(RandomGenerator random, int count, LongConsumer visitor) {
        Segment segment = randomSegment(random);
        int mask = segment.slots.length - 1;
        for (int at = random.nextInt(), left = Math.min(count, segment.count); left > 0; at++) {
            if (segment.slots[at & mask] != 0) {
                visitor.accept(segment.slots[at & mask] & VALUE_MASK);
                left--;
            }
        }
    }

    private Segment randomSegment(RandomGenerator random) {
        while (true) {
            int prefix = random.nextInt(directory.length);
            // A segment that the directory lists several times counts only the first time.
            if (Integer.numberOfTrailingZeros(prefix) >= depth - directory[prefix].depth) {
                return directory[prefix];
            }
        }
    }

    private void resize(Segment segment, int tag, int newSlotCount) {
        long[] entries = segment.slots;
        segment.slots = new long[newSlotCount];
        segment.count = 0;
        segment.addAll(entries);
        slotCount += newSlotCount - entries.length;
        install(segment, tag);
    }

    /** The lower half stays in its array, which has probably reached the old generation and would be garbage there. */
    private void split(Segment lower, int tag) {
        long[] entries = lower.slots.clone();
        Segment upper = new Segment(owner, lower.depth + 1, new long[entries.length]);
        if (lower.depth == depth) {
            Segment[] doubled = new Segment[directory.length * 2];
            Arrays.setAll(doubled, i -> directory[i / 2]);
            setDirectory(doubled);
            depth++;
            segmentsAtFullDepth = 0;
        }
        Arrays.fill(lower.slots, 0);
        lower.count = 0;
        lower.depth++;
        int upperBit = 1 << (TAG_BITS - upper.depth);
        for (long entry : entries) {
            if (entry != 0) {
                ((tagOf(entry) & upperBit) == 0 ? lower : upper).add(entry);
            }
        }
        install(upper, tag | upperBit);
        slotCount += entries.length;
        segmentsAtFullDepth += upper.depth == depth ? 2 : 0;
    }

    private void shrink(Segment segment, int tag) {
        if (segment.depth == 0) {
            if (segment.slots.length > MIN_SLOTS) {
                resize(segment, tag, segment.slots.length / 2);
            }
            return;
        }
        Segment sibling = segment(tag ^ (1 << (TAG_BITS - segment.depth)));
        if (sibling.depth != segment.depth || segment.count + sibling.count > SEGMENT_SLOTS / 2) {
            return;
        }
        segment.addAll(sibling.slots);
        slotCount -= sibling.slots.length;
        segmentsAtFullDepth -= segment.depth == depth ? 2 : 0;
        segment.depth--;
        install(segment, tag);
        if (segmentsAtFullDepth == 0) {
            Segment[] halved = new Segment[directory.length / 2];
            Arrays.setAll(halved, i -> directory[i * 2]);
            setDirectory(halved);
            depth--;
            segmentsAtFullDepth =
                    (int) Arrays.stream(halved).filter(s -> s.depth == depth).count();
        }
    }

    /** Points the directory at the segment, for all the tags that it shares with this one. */
    private void install(Segment segment, int tag) {
        int width = 1 << (depth - segment.depth);
        int first = (tag >>> (TAG_BITS - depth)) & -width;
        Arrays.fill(directory, first, first + width, segment);
        Arrays.fill(slotsByPrefix, first, first + width, segment.slots);
    }

    private void setDirectory(Segment[] segments) {
        directory = segments;
        slotsByPrefix = Arrays.stream(segments).map(segment -> segment.slots).toArray(long[][]::new);
    }

    @SuppressWarnings("ReferenceEquality")
    private Segment ownSegment(int tag) {
        Segment segment = segment(tag);
        if (segment.owner == owner) {
            return segment;
        }
        Segment copy = new Segment(owner, segment.depth, segment.slots.clone());
        copy.count = segment.count;
        install(copy, tag);
        return copy;
    }

    private Segment segment(int tag) {
        return directory[tag >>> (TAG_BITS - depth)];
    }

    private static int tag(int hash) {
        return hash >>> (Integer.SIZE - TAG_BITS);
    }

    static int tagOf(long entry) {
        return (int) (entry >>> VALUE_BITS);
    }

    static void visit(long entry, EntryVisitor visitor) {
        visitor.visit(tagOf(entry) << (Integer.SIZE - TAG_BITS), entry & VALUE_MASK);
    }

    private static long entry(int hash, long value) {
        if (value <= NONE || value > VALUE_MASK) {
            throw new IllegalArgumentException("value out of range: " + value);
        }
        return (long) tag(hash) << VALUE_BITS | value;
    }

    /** Scrambles the tag, whose top bits are the same throughout a segment. */
    static int home(int tag, int mask) {
        return (int) ((tag * 0x9E3779B97F4A7C15L) >>> 32) & mask;
    }

    /** Throws {@link IllegalStateException} if the structure is inconsistent. For tests. */
    public void checkInvariants() {
        long entries = 0;
        long slots = 0;
        int atFullDepth = 0;
        for (int i = 0; i < directory.length; i += 1 << (depth - directory[i].depth)) {
            Segment segment = directory[i];
            long[] used = Arrays.stream(segment.slots).filter(e -> e != 0).toArray();
            for (long entry : used) {
                check(segment(tagOf(entry)) == segment && segment.slots[segment.slotOf(entry)] == entry, "placement");
            }
            check(used.length == segment.count && used.length < segment.slots.length, "segment count");
            entries += used.length;
            slots += segment.slots.length;
            atFullDepth += segment.depth == depth ? 1 : 0;
        }
        check(entries == size && slots == slotCount && atFullDepth == segmentsAtFullDepth, "totals");
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + invariant);
        }
    }
}
