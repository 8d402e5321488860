package dev.mortise.api.spi;

import dev.mortise.api.Bytes;

/**
 * A key with all that a file holds of it.
 *
 * @param deadline in Unix milliseconds, or {@link dev.mortise.api.Keys#NO_DEADLINE}
 */
public record StoredKey(int database, Bytes key, TypedValue<?> value, long deadline) {}
