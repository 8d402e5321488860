package dev.mortise.testkit;

import dev.mortise.StartupException;
import dev.mortise.api.CommandException;
import dev.mortise.api.MalformedDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A script on which a check has failed. */
record Failure(long seed, Script script, Consumer<Script> check, Throwable cause) {
    /** Returns null if the check passes. */
    static @Nullable Failure of(long seed, Script script, Consumer<Script> check) {
        try {
            check.accept(script);
            return null;
        } catch (AssertionError | CommandException | StartupException | MalformedDataException e) {
            return new Failure(seed, script, check, e);
        }
    }

    String message() {
        return String.valueOf(cause.getMessage());
    }

    /** Describes it by the fewest commands that are found to show it. */
    AssertionError shrunk() {
        List<Failure> found = new ArrayList<>(List.of(this));
        Script fewest = script.shrink(fewer -> {
            Failure again = of(seed, fewer, check);
            return again != null && found.add(again);
        });
        String commands = fewest.commands().isEmpty()
                ? ""
                : "\nWith -Dmortise.seed=" + seed + ", shrunk to these commands:\n" + fewest;
        return new AssertionError(found.getLast().message() + commands, found.getLast().cause);
    }
}
