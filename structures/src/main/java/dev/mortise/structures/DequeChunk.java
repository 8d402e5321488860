package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Neighbouring elements of a {@link PackedDeque}, in one array with room on both sides.
 *
 * <p>An entry is an element with its length before and after it, so a walk can go either way. A length below 255 is one
 * byte. Any other is four, with the byte 255 on their outer side.
 */
final class DequeChunk {
    private static final int LONG_MARK = 0xFF;
    private static final int LONG_FRAME = 1 + Integer.BYTES;
    private static final int MIN_ROOM = 32;
    private static final int OVERHEAD = 56;

    /** Tells {@link ChunkRing} whether a copy may share this object. It is 0 until a ring first takes the chunk. */
    long generation;

    private byte[] array;
    private int from;
    private int to;
    private int count;

    /** Whether somebody else may be reading the array. */
    private boolean borrowed;

    private DequeChunk(byte[] array, int from, int to, int count, boolean borrowed) {
        this.array = array;
        this.from = from;
        this.to = to;
        this.count = count;
        this.borrowed = borrowed;
    }

    static DequeChunk of(Bytes element) {
        DequeChunk chunk = withRoom(entryLength(element.length()));
        chunk.push(End.TAIL, element);
        return chunk;
    }

    private static DequeChunk withRoom(int bytes) {
        return new DequeChunk(new byte[bytes], 0, 0, 0, false);
    }

    /** A chunk over entries that it never changes. */
    static DequeChunk view(Bytes entries, int count) {
        return new DequeChunk(entries.array(), entries.offset(), entries.offset() + entries.length(), count, true);
    }

    static int entryLength(int elementLength) {
        return elementLength + 2 * frame(elementLength);
    }

    private static int frame(int elementLength) {
        return elementLength < LONG_MARK ? 1 : LONG_FRAME;
    }

    int count() {
        return count;
    }

    int usedBytes() {
        return to - from;
    }

    int memory() {
        return OVERHEAD + array.length;
    }

    Bytes entries() {
        return Bytes.wrap(array, from, usedBytes());
    }

    /** A chunk of its own for the elements from one index up to, but without, another. */
    DequeChunk slice(int fromIndex, int toIndex) {
        byte[] entries = Arrays.copyOfRange(array, offsetOf(fromIndex), offsetOf(toIndex));
        return new DequeChunk(entries, 0, entries.length, toIndex - fromIndex, false);
    }

    Bytes get(int index) {
        int at = offsetOf(index);
        return element(at, lengthAfter(at));
    }

    /** Visits some elements, after skipping others, counted from one end. */
    void forEach(End start, int skipped, int visited, Consumer<Bytes> visitor) {
        int at = offsetOf(start == End.HEAD ? skipped : count - skipped);
        for (int left = visited; left > 0; left--) {
            int length = lengthAt(at, start);
            int next = step(at, length, start);
            visitor.accept(element(Math.min(at, next), length));
            at = next;
        }
    }

    /** Passes on how far from one end each equal element is, within a reach. Returns false once the visitor does. */
    boolean find(End start, Bytes wanted, int reach, IntPredicate visitor) {
        int at = start == End.HEAD ? from : to;
        for (int distance = 0, end = Math.min(reach, count); distance < end; distance++) {
            int length = lengthAt(at, start);
            int next = step(at, length, start);
            if (holds(Math.min(at, next), length, wanted) && !visitor.test(distance)) {
                return false;
            }
            at = next;
        }
        return true;
    }

    /** A chunk without the equal elements that are nearest to one end, up to a limit. This one, if none is equal. */
    DequeChunk without(End start, Bytes unwanted, long limit) {
        if (find(start, unwanted, count, distance -> false)) {
            return this;
        }
        DequeChunk kept = withRoom(usedBytes() - entryLength(unwanted.length()));
        kept.from = kept.to = start == End.HEAD ? 0 : kept.array.length;
        kept.count = count;
        int copiedUpTo = start == End.HEAD ? from : to;
        int end = start == End.HEAD ? to : from;
        for (int at = copiedUpTo; at != end && count - kept.count < limit; ) {
            int length = lengthAt(at, start);
            int next = step(at, length, start);
            if (holds(Math.min(at, next), length, unwanted)) {
                kept.extend(start.opposite(), array, copiedUpTo, at);
                kept.count--;
                copiedUpTo = next;
            }
            at = next;
        }
        kept.extend(start.opposite(), array, copiedUpTo, end);
        kept.trim();
        return kept;
    }

    /** Adds the entries between two offsets, in either order, where there is room. It leaves the count to the caller. */
    private void extend(End end, byte[] source, int first, int second) {
        int length = Math.abs(second - first);
        System.arraycopy(source, Math.min(first, second), array, end == End.HEAD ? from - length : to, length);
        from -= end == End.HEAD ? length : 0;
        to += end == End.HEAD ? 0 : length;
    }

    void pushAll(End end, DequeChunk other) {
        makeRoom(end, other.usedBytes());
        extend(end, other.array, other.from, other.to);
        count += other.count;
    }

    private void makeRoom(End end, int needed) {
        if (borrowed || needed > (end == End.HEAD ? from : array.length - to)) {
            // A little goes to the other side, or pushes that alternate would each move everything.
            int room = MIN_ROOM + usedBytes() / 2;
            int near = needed + room - room / 4;
            move(end == End.HEAD ? near : room / 4, end == End.HEAD ? room / 4 : near);
        }
    }

    void push(End end, Bytes element) {
        int needed = entryLength(element.length());
        makeRoom(end, needed);
        if (end == End.HEAD) {
            from -= needed;
            write(array, from, element);
        } else {
            write(array, to, element);
            to += needed;
        }
        count++;
    }

    void drop(End end, int dropped) {
        if (end == End.HEAD) {
            from = offsetOf(dropped);
        } else {
            to = offsetOf(count - dropped);
        }
        count -= dropped;
        if (usedBytes() + 2 * MIN_ROOM < array.length / 4) {
            move(0, 0);
        }
    }

    /** Puts an element at an index, in place of so many others. */
    void splice(int index, int replaced, Bytes element) {
        int start = offsetOf(index);
        int end = skipForward(start, replaced);
        int needed = entryLength(element.length());
        if (borrowed || needed != end - start) {
            byte[] spliced = new byte[usedBytes() - (end - start) + needed];
            System.arraycopy(array, from, spliced, 0, start - from);
            System.arraycopy(array, end, spliced, start - from + needed, to - end);
            start -= from;
            adopt(spliced, 0, spliced.length);
        }
        write(array, start, element);
        count += 1 - replaced;
    }

    /** Whether {@link #trim} would give up room. */
    boolean isLoose() {
        return array.length - usedBytes() > 2 * MIN_ROOM + usedBytes() / 16;
    }

    void trim() {
        if (isLoose()) {
            move(0, 0);
        }
    }

    private void move(int roomBefore, int roomAfter) {
        byte[] moved = new byte[roomBefore + usedBytes() + roomAfter];
        System.arraycopy(array, from, moved, roomBefore, usedBytes());
        adopt(moved, roomBefore, usedBytes());
    }

    private void adopt(byte[] own, int start, int length) {
        array = own;
        from = start;
        to = start + length;
        borrowed = false;
    }

    private static void write(byte[] target, int at, Bytes element) {
        int length = element.length();
        int last = at + entryLength(length) - 1;
        element.copyTo(target, at + frame(length));
        target[at] = target[last] = (byte) Math.min(length, LONG_MARK);
        if (length >= LONG_MARK) {
            LittleEndian.putInt(target, at + 1, length);
            LittleEndian.putInt(target, last - Integer.BYTES, length);
        }
    }

    /** Where an entry starts, or for the index after the last, where that ends. It walks from the nearer end. */
    private int offsetOf(int index) {
        if (index <= count / 2) {
            return skipForward(from, index);
        }
        int at = to;
        for (int left = count - index; left > 0; left--) {
            at -= entryLength(lengthBefore(at));
        }
        return at;
    }

    private int skipForward(int start, int entries) {
        int at = start;
        for (int left = entries; left > 0; left--) {
            at += entryLength(lengthAfter(at));
        }
        return at;
    }

    /** The length of the element that a walk from one end meets next. */
    private int lengthAt(int at, End start) {
        return start == End.HEAD ? lengthAfter(at) : lengthBefore(at);
    }

    private static int step(int at, int length, End start) {
        return start == End.HEAD ? at + entryLength(length) : at - entryLength(length);
    }

    private int lengthAfter(int at) {
        int length = array[at] & 0xFF;
        return length < LONG_MARK ? length : LittleEndian.getInt(array, at + 1);
    }

    private int lengthBefore(int at) {
        int length = array[at - 1] & 0xFF;
        return length < LONG_MARK ? length : LittleEndian.getInt(array, at - LONG_FRAME);
    }

    private Bytes element(int entry, int length) {
        return Bytes.wrap(array, entry + frame(length), length);
    }

    private boolean holds(int entry, int length, Bytes wanted) {
        return length == wanted.length() && wanted.isAt(array, entry + frame(length));
    }

    void checkInvariants() {
        int at = from;
        for (int left = count; left > 0; left--) {
            int length = lengthAfter(at);
            at += entryLength(length);
            if (lengthBefore(at) != length) {
                throw new IllegalStateException("an entry's two lengths differ");
            }
        }
        if (count == 0 || at != to) {
            throw new IllegalStateException("a chunk is empty, or its count is wrong");
        }
    }
}
