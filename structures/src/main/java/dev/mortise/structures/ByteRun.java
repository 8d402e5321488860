package dev.mortise.structures;

import dev.mortise.api.Bytes;

/** The bytes of a packed structure. They start as a view of someone else's array, which the first change copies. */
abstract class ByteRun {
    /** Lets a small value be built without growing at each step. */
    private static final int MIN_SPARE = 192;

    byte[] array;
    int start;
    int length;
    private boolean owned;

    ByteRun(Bytes view) {
        array = view.array();
        start = view.offset();
        length = view.length();
    }

    /** The whole structure, valid until the next change. */
    public final Bytes bytes() {
        return Bytes.wrap(array, start, length);
    }

    /** The length of {@link #bytes}. */
    public final int usedBytes() {
        return length;
    }

    public final long memory() {
        return 48L + (owned ? array.length : length);
    }

    /** Returns bytes that a {@link #splice} will not move. */
    @SuppressWarnings("ReferenceEquality")
    final Bytes stable(Bytes bytes) {
        return owned && bytes.array() == array ? bytes.copy() : bytes;
    }

    /** Replaces some bytes by a gap for the caller to fill. The array may then be written, and the run starts it. */
    @SuppressWarnings("ReferenceEquality")
    final void splice(int at, int removed, int inserted) {
        int newLength = length - removed + inserted;
        byte[] target = array;
        if (!owned || newLength > array.length || newLength + MIN_SPARE < array.length / 2) {
            // One change to a view is the usual case, and needs no spare room.
            target = new byte[owned ? newLength + Math.max(MIN_SPARE, newLength / 4) : newLength];
            System.arraycopy(array, start, target, 0, at);
        }
        if (target != array || removed != inserted) {
            System.arraycopy(array, start + at + removed, target, at + inserted, length - at - removed);
        }
        if (target != array) { // Storing a reference costs more than comparing it.
            array = target;
        }
        start = 0;
        length = newLength;
        owned = true;
    }
}
