package dev.mortise.structures;

/** One end of a {@link PackedDeque}. */
public enum End {
    HEAD,
    TAIL;

    public End opposite() {
        return this == HEAD ? TAIL : HEAD;
    }
}
