package dev.mortise;

import dev.mortise.api.Bytes;

/** Encoded once, for the typed calls of {@link Client}. */
final class CommandNames {
    static final Bytes GET = Bytes.of("GET");
    static final Bytes SET = Bytes.of("SET");

    private CommandNames() {}
}
