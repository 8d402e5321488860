package dev.mortise.api;

import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** A value that {@code ZUNION} and its family can take: distinct elements, each with a score. */
public interface ScoredElements extends Elements {
    /** Returns NaN for an absent element. */
    double score(Bytes element);

    /** Visits views that are valid until the value changes. */
    void forEach(ObjDoubleConsumer<Bytes> visitor);

    @Override
    default void forEachElement(Consumer<Bytes> visitor) {
        forEach((element, score) -> visitor.accept(element));
    }
}
