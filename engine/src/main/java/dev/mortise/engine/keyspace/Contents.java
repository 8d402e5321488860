package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import org.jspecify.annotations.Nullable;

/**
 * A value in the form in which a record holds it: either inline bytes or a shared object.
 *
 * @param partDeadline the earliest deadline among its parts, or {@link dev.mortise.api.Keys#NO_DEADLINE}
 */
public record Contents(
        int typeTag,
        int encodingTag,
        @Nullable Bytes inline,
        @Nullable SharedValue shared,
        long partDeadline,
        boolean needsLaterLayout) {
    boolean hasPartDeadlines() {
        return partDeadline != Keys.NO_DEADLINE;
    }

    int payloadLength() {
        return inline == null ? RedisObject.HANDLE_SIZE : inline.length();
    }
}
