package dev.mortise.structures;

import dev.mortise.api.Bytes;
import org.jspecify.annotations.Nullable;

/** A {@link BytesSet} in which each key has a value. A key that is added without one has the empty value. */
public sealed interface BytesMap extends BytesSet permits PackedMap, BytesTable {
    /** The value of the entry at a position. */
    Bytes valueAt(long position);

    /** Returns a view that is valid until the next change, or null for an absent key. */
    default @Nullable Bytes get(Bytes key) {
        long position = find(key);
        return position == NONE ? null : valueAt(position);
    }

    /** Returns whether the key is new. */
    boolean put(Bytes key, Bytes value);

    /** As {@link #hasRoomFor(Bytes)}, with a value. */
    boolean hasRoomFor(Bytes key, Bytes value);

    @Override
    default boolean hasRoomFor(Bytes key) {
        return hasRoomFor(key, Bytes.EMPTY);
    }

    @Override
    BytesMap copy();
}
