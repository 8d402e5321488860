package dev.mortise.structures;

/** One end of a {@link PackedDeque}. */
public enum End {
    /** The end at index 0. */
    HEAD,
    /** The end at the last index. */
    TAIL;

    /** The other end. */
    End opposite() {
        return this == HEAD ? TAIL : HEAD;
    }
}
