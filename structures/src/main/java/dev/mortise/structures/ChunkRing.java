package dev.mortise.structures;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of a {@link PackedDeque} in a circular array, with their totals. Chunks are numbered from the head.
 *
 * <p>Each has the position of its first element. Only the differences of positions count, so they may overflow, and a change
 * in a chunk moves just the positions on its shorter side.
 */
final class ChunkRing {
    private static final int OVERHEAD = 88;

    private @Nullable DequeChunk[] chunks;
    private int[] positions;
    private int head;
    private int chunkCount;

    private int elementCount;
    private long usedBytes;
    private long chunkMemory;

    /** A chunk of an earlier generation may be in a copy too. */
    private long generation = 1;

    ChunkRing() {
        this(new DequeChunk[1], new int[1]);
    }

    private ChunkRing(@Nullable DequeChunk[] chunks, int[] positions) {
        this.chunks = chunks;
        this.positions = positions;
    }

    int chunkCount() {
        return chunkCount;
    }

    int elementCount() {
        return elementCount;
    }

    long usedBytes() {
        return usedBytes;
    }

    long memory() {
        return OVERHEAD + 8L * chunks.length + chunkMemory;
    }

    /** The number of the chunk that is so far from an end. */
    int numberFrom(End end, int distance) {
        return end == End.HEAD ? distance : chunkCount - 1 - distance;
    }

    /** A chunk to look at. */
    DequeChunk get(int number) {
        return requireNonNull(chunks[slot(number)]);
    }

    DequeChunk at(End end) {
        return get(numberFrom(end, 0));
    }

    /** How many elements come before a chunk. */
    int indexOf(int number) {
        return positions[slot(number)] - positions[head];
    }

    /** The number of the chunk that holds an element, or of the last one for an index after all. */
    int locate(int index) {
        int low = 0;
        int high = chunkCount - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (indexOf(middle) <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Changes a chunk, which must keep an element. */
    void edit(int number, Consumer<DequeChunk> change) {
        DequeChunk chunk = get(number);
        if (chunk.generation != generation) {
            chunk = DequeChunk.view(chunk.entries(), chunk.count());
            chunk.generation = generation;
            chunks[slot(number)] = chunk;
        }
        int count = chunk.count();
        int bytes = chunk.usedBytes();
        int memory = chunk.memory();
        change.accept(chunk);
        shiftPositions(number, chunk.count() - count);
        elementCount += chunk.count() - count;
        usedBytes += chunk.usedBytes() - bytes;
        chunkMemory += chunk.memory() - memory;
    }

    private void shiftPositions(int changed, int growth) {
        if (growth == 0) {
            return;
        }
        if (changed < chunkCount / 2) {
            for (int number = 0; number <= changed; number++) {
                positions[slot(number)] -= growth;
            }
        } else {
            for (int number = changed + 1; number < chunkCount; number++) {
                positions[slot(number)] += growth;
            }
        }
    }

    /** Takes a new chunk, or one that {@link #remove} gave. */
    void add(End end, DequeChunk chunk) {
        if (chunkCount == chunks.length) {
            resize(2 * chunks.length);
        }
        int position = positions[head] + (end == End.HEAD ? -chunk.count() : elementCount);
        head = end == End.HEAD ? slot(-1) : head;
        chunkCount++;
        int slot = slot(numberFrom(end, 0));
        if (chunk.generation == 0) {
            chunk.generation = generation;
        }
        chunks[slot] = chunk;
        positions[slot] = position;
        tally(chunk, 1);
    }

    DequeChunk remove(End end) {
        DequeChunk chunk = at(end);
        chunks[slot(numberFrom(end, 0))] = null;
        head = end == End.HEAD ? slot(1) : head;
        chunkCount--;
        tally(chunk, -1);
        return chunk;
    }

    private void tally(DequeChunk chunk, int sign) {
        elementCount += sign * chunk.count();
        usedBytes += (long) sign * chunk.usedBytes();
        chunkMemory += (long) sign * chunk.memory();
    }

    /** Gives up slots if most are empty. */
    void trim() {
        if (chunkCount < chunks.length / 4) {
            resize(Math.max(1, 2 * Integer.highestOneBit(chunkCount)));
        }
    }

    private void resize(int capacity) {
        @Nullable DequeChunk[] newChunks = new DequeChunk[capacity];
        int[] newPositions = new int[capacity];
        for (int number = 0; number < chunkCount; number++) {
            newChunks[number] = get(number);
            newPositions[number] = positions[slot(number)];
        }
        chunks = newChunks;
        positions = newPositions;
        head = 0;
    }

    private int slot(int number) {
        return (head + number) & (chunks.length - 1);
    }

    ChunkRing copy() {
        ChunkRing copy = new ChunkRing(chunks.clone(), positions.clone());
        copy.head = head;
        copy.chunkCount = chunkCount;
        copy.elementCount = elementCount;
        copy.usedBytes = usedBytes;
        copy.chunkMemory = chunkMemory;
        copy.generation = ++generation;
        return copy;
    }

    void checkInvariants() {
        ChunkRing sums = new ChunkRing();
        for (int number = 0; number < chunkCount; number++) {
            get(number).checkInvariants();
            if (indexOf(number) != sums.elementCount) {
                throw new IllegalStateException("a chunk's position is wrong");
            }
            sums.tally(get(number), 1);
        }
        if (sums.elementCount != elementCount || sums.usedBytes != usedBytes || sums.chunkMemory != chunkMemory) {
            throw new IllegalStateException("a total is wrong");
        }
    }
}
