package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Byte strings in a sequence that is cheap to change at both ends.
 *
 * <p>Elements are packed into chunks, at two bytes more than their length, so a push makes no object. Pushes and pops take
 * constant amortized time. An index takes a binary search and a walk through half a chunk at most. A change in the middle
 * rewrites one chunk, and takes a step for each chunk between it and the nearer end.
 *
 * <p>No chunk is empty. An element that exceeds the limit of a chunk has one to itself. The {@link Bytes} that come out are
 * views, valid until the next change.
 *
 * <p>Not thread-safe. Reads change no field, and {@link #copy} changes none that they use.
 */
public final class PackedDeque {
    private static final int OVERHEAD = 24;

    private final ChunkRing ring;
    private int maxChunkCount = Integer.MAX_VALUE;
    private int maxChunkBytes = 8 * 1024;

    /** Starts empty. */
    public PackedDeque() {
        this(new ChunkRing());
    }

    private PackedDeque(ChunkRing ring) {
        this.ring = ring;
    }

    /** A deque over what {@link #packed} gave. It copies those bytes before it would change them. */
    public static PackedDeque view(Bytes packed, int size) {
        PackedDeque deque = new PackedDeque();
        if (size > 0) {
            deque.ring.add(End.TAIL, DequeChunk.view(packed, size));
        }
        return deque;
    }

    /** Whether all elements are in one chunk. */
    public boolean isPacked() {
        return ring.chunkCount() <= 1;
    }

    /** A view of all the bytes of a deque that {@link #isPacked}. */
    public Bytes packed() {
        if (!isPacked()) {
            throw new IllegalStateException("the deque has several chunks");
        }
        return size() == 0 ? Bytes.EMPTY : ring.get(0).entries();
    }

    /** Sets how many elements and bytes a chunk may grow to from now on. The default is any number in 8 KB. */
    public void limitChunks(int count, int bytes) {
        maxChunkCount = count;
        maxChunkBytes = bytes;
    }

    /** The number of elements. */
    public int size() {
        return ring.elementCount();
    }

    /** The bytes of the elements and their lengths. */
    public long usedBytes() {
        return ring.usedBytes();
    }

    /** The bytes on the heap, shared or not. */
    public long memory() {
        return OVERHEAD + ring.memory();
    }

    /** The element at one end of a deque that is not empty. */
    public Bytes peek(End end) {
        DequeChunk chunk = ring.at(end);
        return chunk.get(end == End.HEAD ? 0 : chunk.count() - 1);
    }

    /** The element at an index, counted from the head. */
    public Bytes get(int index) {
        int number = ring.locate(Objects.checkIndex(index, size()));
        return ring.get(number).get(index - ring.indexOf(number));
    }

    /** Visits {@code count} elements after skipping others, going inwards from one end. */
    public void forEach(End start, int skipped, int count, Consumer<Bytes> visitor) {
        Objects.checkFromIndexSize(skipped, count, size());
        if (count == 0) {
            return;
        }
        boolean forward = start == End.HEAD;
        int index = forward ? skipped : size() - 1 - skipped;
        int number = ring.locate(index);
        int within = index - ring.indexOf(number);
        int toSkip = forward ? within : ring.get(number).count() - 1 - within;
        for (int left = count; left > 0; number += forward ? 1 : -1, toSkip = 0) {
            DequeChunk chunk = ring.get(number);
            int visited = Math.min(left, chunk.count() - toSkip);
            chunk.forEach(start, toSkip, visited, visitor);
            left -= visited;
        }
    }

    /**
     * Searches the {@code reach} elements at one end, going inwards.
     *
     * @param visitor takes the index of each equal element, and returns whether to go on
     */
    public void find(End start, Bytes element, int reach, IntPredicate visitor) {
        int passed = 0;
        for (int distance = 0; passed < Math.min(reach, size()); distance++) {
            DequeChunk chunk = ring.get(ring.numberFrom(start, distance));
            int before = passed;
            IntPredicate byDistance =
                    within -> visitor.test(start == End.HEAD ? before + within : size() - 1 - before - within);
            if (!chunk.find(start, element, reach - passed, byDistance)) {
                return;
            }
            passed += chunk.count();
        }
    }

    /** The index of the first equal element, or -1. */
    public int indexOf(Bytes element) {
        int[] first = {-1};
        find(End.HEAD, element, size(), index -> {
            first[0] = index;
            return false;
        });
        return first[0];
    }

    /** Adds a copy of an element, which may be a view of this deque. */
    public void push(End end, Bytes element) {
        checkRoom();
        if (fitsAt(end, 1, DequeChunk.entryLength(element.length()))) {
            ring.edit(ring.numberFrom(end, 0), chunk -> chunk.push(end, element));
        } else {
            addChunk(end, DequeChunk.of(element));
        }
    }

    /** Removes elements at one end. */
    public void drop(End end, int count) {
        Objects.checkFromIndexSize(0, count, size());
        int left = count;
        while (left > 0 && left >= ring.at(end).count()) {
            left -= ring.remove(end).count();
            ring.trim();
        }
        int rest = left;
        if (rest > 0) {
            ring.edit(ring.numberFrom(end, 0), chunk -> chunk.drop(end, rest));
        }
    }

    /** Replaces the element at an index. */
    public void set(int index, Bytes element) {
        splice(Objects.checkIndex(index, size()), 1, element);
    }

    /** Adds an element so that it gets this index. */
    public void insert(int index, Bytes element) {
        if (index == 0 || index == size()) {
            push(index == 0 ? End.HEAD : End.TAIL, element);
        } else {
            checkRoom();
            splice(Objects.checkIndex(index, size()), 0, element);
        }
    }

    private void splice(int index, int replaced, Bytes element) {
        int number = ring.locate(index);
        DequeChunk chunk = ring.get(number);
        int within = index - ring.indexOf(number);
        long growth = DequeChunk.entryLength(element.length());
        if (replaced > 0 && !fits(chunk, 0, growth)) {
            growth -= DequeChunk.entryLength(chunk.get(within).length());
        }
        if ((replaced > 0 && growth <= 0) || fits(chunk, 1 - replaced, growth)) {
            ring.edit(number, own -> own.splice(within, replaced, element));
            return;
        }
        DequeChunk before = chunk.slice(0, within);
        DequeChunk middle = DequeChunk.of(element);
        DequeChunk after = chunk.slice(within + replaced, chunk.count());
        End end = number < ring.chunkCount() / 2 ? End.HEAD : End.TAIL;
        List<DequeChunk> lifted = new ArrayList<>();
        for (int left = ring.numberFrom(end, number); left > 0; left--) {
            lifted.add(ring.remove(end));
        }
        ring.remove(end);
        lifted.addAll(end == End.HEAD ? List.of(before, middle, after) : List.of(after, middle, before));
        putBack(end, lifted);
    }

    /** Removes the equal elements that are nearest to one end, up to a limit, and returns how many those were. */
    public int remove(End start, Bytes element, long limit) {
        int removed = 0;
        List<DequeChunk> lifted = new ArrayList<>();
        for (int passed = 0; removed < limit && passed < ring.chunkCount(); ) {
            DequeChunk chunk = ring.get(ring.numberFrom(start, passed));
            DequeChunk kept = chunk.without(start, element, limit - removed);
            if (kept.count() == chunk.count()) {
                passed++;
                continue;
            }
            for (; passed > 0; passed--) {
                lifted.add(ring.remove(start));
            }
            removed += ring.remove(start).count() - kept.count();
            lifted.add(kept);
        }
        putBack(start, lifted);
        return removed;
    }

    /** Returns chunks to the end that they were taken from, the last first, and joins those that fit together. */
    private void putBack(End end, List<DequeChunk> lifted) {
        for (int i = lifted.size() - 1; i >= 0; i--) {
            DequeChunk chunk = lifted.get(i);
            if (fitsAt(end, chunk.count(), chunk.usedBytes())) {
                ring.edit(ring.numberFrom(end, 0), neighbour -> neighbour.pushAll(end, chunk));
            } else if (chunk.count() > 0) {
                addChunk(end, chunk);
            }
        }
        ring.trim();
    }

    private void addChunk(End end, DequeChunk chunk) {
        if (size() > 0 && ring.at(end).isLoose()) {
            ring.edit(ring.numberFrom(end, 0), DequeChunk::trim);
        }
        ring.add(end, chunk);
    }

    private boolean fitsAt(End end, int count, long bytes) {
        return size() > 0 && fits(ring.at(end), count, bytes);
    }

    private boolean fits(DequeChunk chunk, int moreCount, long moreBytes) {
        return moreCount <= maxChunkCount - chunk.count() && moreBytes <= maxChunkBytes - chunk.usedBytes();
    }

    private void checkRoom() {
        if (size() == Integer.MAX_VALUE) {
            throw new IllegalStateException("a deque holds at most " + Integer.MAX_VALUE + " elements");
        }
    }

    /** Copies eight bytes for each chunk. The two deques share a chunk until one of them writes to it. */
    public PackedDeque copy() {
        PackedDeque copy = new PackedDeque(ring.copy());
        copy.limitChunks(maxChunkCount, maxChunkBytes);
        return copy;
    }

    /** Throws {@link IllegalStateException} if the structure is inconsistent. */
    public void checkInvariants() {
        ring.checkInvariants();
    }
}
