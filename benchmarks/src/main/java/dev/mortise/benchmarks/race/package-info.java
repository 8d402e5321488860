/**
 * Races Mortise against Redis and Valkey over loopback, as {@code bin/race}.
 *
 * <p>{@code Suites} says what is measured, {@code Race} how, and {@code LoadGenerator} does the timing. Linux only:
 * it needs {@code taskset} and {@code /proc}.
 */
@NullMarked
package dev.mortise.benchmarks.race;

import org.jspecify.annotations.NullMarked;
