package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.TypedValue;

/** Converts values to and from the payloads of {@code DUMP}. */
public interface ValueDumper {
    byte[] dump(TypedValue<?> value);

    /** Whether a payload has a known version and the right checksum. */
    boolean isIntact(Bytes payload);

    /** Loads an intact payload, or throws {@link dev.mortise.api.MalformedDataException}. */
    TypedValue<?> restore(Bytes payload);
}
