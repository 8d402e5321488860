package dev.mortise.api;

import org.jspecify.annotations.Nullable;

/** A value in which the {@code key->field} patterns of {@code SORT} can look. Any type's values may implement it. */
public interface Fields {
    /** Returns a view that is valid until the value changes, or null for an absent field. */
    @Nullable
    Bytes field(Bytes name);
}
