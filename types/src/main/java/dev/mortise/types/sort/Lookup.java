package dev.mortise.types.sort;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import org.jspecify.annotations.Nullable;

/** What a pattern of {@code BY} or {@code GET} gives for an element. */
@FunctionalInterface
interface Lookup {
    Lookup ELEMENT = (keys, element) -> element;

    /** Returns null if the key or field is absent, or the key is of another type. */
    @Nullable
    Bytes find(Keys keys, Bytes element);
}
