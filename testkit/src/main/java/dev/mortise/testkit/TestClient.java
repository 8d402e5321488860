package dev.mortise.testkit;

import dev.mortise.Client;
import org.jspecify.annotations.Nullable;

/** Runs commands for a {@link DataTypeContract}, which records them. */
@FunctionalInterface
public interface TestClient {
    /**
     * Runs a command that does not block.
     *
     * @param words each text, a number, {@code byte[]} or {@code Bytes}
     * @return the reply as {@link Client#call} gives it; for an error, the {@code CommandException}
     */
    @Nullable
    Object call(Object... words);
}
