package dev.mortise.api;

import java.util.List;

/**
 * Loads the memory that pipelined commands are about to read in a large value. Doing that for many commands in a tight loop
 * overlaps the cache misses, for which each command would otherwise wait in turn.
 *
 * @param <T> the class of the value
 */
@FunctionalInterface
public interface Prefetcher<T> {
    /**
     * Reads from the value, and changes nothing. A {@link CommandException} just ends it.
     *
     * @param commands the coming commands on the value's key that have this prefetcher, each after its key
     * @return any number that depends on what was read, so that the compiler cannot drop the loads
     */
    long prefetch(T value, List<Arguments> commands);
}
