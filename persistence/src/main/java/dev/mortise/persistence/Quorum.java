package dev.mortise.persistence;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * A wait for some replicas to confirm the writes so far.
 *
 * @param reached cancelled when nobody waits any more
 * @param count how many have confirmed them by now
 */
public record Quorum(CompletableFuture<?> reached, IntSupplier count) {}
