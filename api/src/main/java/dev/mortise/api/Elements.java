package dev.mortise.api;

import java.util.function.Consumer;

/** A value that {@code SORT} can take. Any type's values may implement it. */
public interface Elements {
    int size();

    /** Visits views that are valid until the value changes. */
    void forEachElement(Consumer<Bytes> visitor);

    /** Whether the order of a visit follows from the content, and so is the same after a restart. */
    boolean isOrdered();
}
