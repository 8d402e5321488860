/**
 * Strings as HyperLogLogs, in Redis's bytes: a {@code Header}, and then 16,384 registers in the {@code Dense} or the
 * {@code Sparse} form. An element's hash chooses a register and a rank, and a register keeps the highest rank that it has
 * seen.
 */
@NullMarked
package dev.mortise.types.hyperloglog;

import org.jspecify.annotations.NullMarked;
