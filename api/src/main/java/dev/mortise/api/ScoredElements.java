package dev.mortise.api;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** A value that {@code ZUNION} and its family can take: distinct elements, each with a score. */
public interface ScoredElements extends Elements {
    /** Returns NaN for an absent element. */
    double score(Bytes element);

    /** As {@link #score}, for the first {@code count} elements of an array. A large value may overlap their cache misses. */
    default void scores(Bytes[] elements, int count, double[] scores) {
        for (int i = 0; i < count; i++) {
            scores[i] = score(elements[i]);
        }
    }

    /** Visits views that are valid until the value changes. */
    void forEach(ObjDoubleConsumer<Bytes> visitor);

    @Override
    default void forEachElement(Consumer<Bytes> visitor) {
        forEach((element, score) -> visitor.accept(element));
    }

    /** As {@link #forEach}, for as long as the condition holds. A large value should override it to stop early. */
    default void forEachWhile(BooleanSupplier condition, ObjDoubleConsumer<Bytes> visitor) {
        forEach((element, score) -> {
            if (condition.getAsBoolean()) {
                visitor.accept(element, score);
            }
        });
    }
}
