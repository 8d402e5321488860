package dev.mortise.api;

import java.util.function.Consumer;

/** A value that {@code SORT} can take. Any type's values may implement it. */
public interface Elements {
    /** The number of elements. */
    int size();

    /** Visits views that are valid until the value changes. */
    void forEachElement(Consumer<Bytes> visitor);

    /** Visits {@code count} of them from an index on. A type that can reach an index quickly should override this. */
    default void forEachElement(int from, int count, Consumer<Bytes> visitor) {
        int[] next = {0};
        forEachElement(element -> {
            int place = next[0]++ - from;
            if (place >= 0 && place < count) {
                visitor.accept(element);
            }
        });
    }

    /** Whether the order of a visit follows from the content, and so is the same after a restart. */
    boolean isOrdered();
}
