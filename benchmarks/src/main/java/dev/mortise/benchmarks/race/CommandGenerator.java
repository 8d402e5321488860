package dev.mortise.benchmarks.race;

import java.util.List;
import java.util.random.RandomGenerator;

/** Makes the commands of a fill or a workload. It runs before the clock starts, so it may allocate freely. */
@FunctionalInterface
interface CommandGenerator {
    /**
     * Returns a command's words, each character standing for one byte.
     *
     * @param sequence counts from zero
     * @param random gives the same numbers in every race
     */
    List<String> command(int sequence, RandomGenerator random);
}
