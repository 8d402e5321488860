package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import org.jspecify.annotations.Nullable;

/** A value in the form in which a record holds it: either inline bytes or a shared object. */
public record Contents(
        int typeTag,
        int encodingTag,
        @Nullable Bytes inline,
        @Nullable SharedValue shared) {
    int payloadLength() {
        return inline == null ? RedisObject.HANDLE_SIZE : inline.length();
    }
}
