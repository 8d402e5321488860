package dev.mortise.api;

import java.util.Map;
import java.util.function.Predicate;

/**
 * For one of Redis's own types, an RDB layout that only some values need. The others keep the usual one, which more releases
 * read.
 *
 * @param trait what sets such values apart, as in "a hash <i>with fields that expire</i>"
 * @param isNeeded runs after every write, so it must take constant time
 * @param typeBytes for each family that has the layout
 * @param <T> the class of the values
 */
public record LaterLayout<T>(String trait, Predicate<T> isNeeded, Map<RdbDialect, Integer> typeBytes) {}
