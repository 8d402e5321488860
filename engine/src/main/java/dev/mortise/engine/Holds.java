package dev.mortise.engine;

import dev.mortise.engine.catalog.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes clients wait with certain commands, which then run as if they had just arrived. Guarded by the engine's lock. */
public final class Holds {
    private record Hold(Predicate<Command> applies, CompletableFuture<?> end) {}

    private final List<Hold> holds = new ArrayList<>();

    /** Holds commands until the future completes. */
    public void add(Predicate<Command> applies, CompletableFuture<?> end) {
        holds.removeIf(hold -> hold.end.isDone());
        holds.add(new Hold(applies, end));
    }

    boolean isEmpty() {
        return holds.isEmpty();
    }

    /** Returns what a command must wait for, if anything. One that is only queued never waits, and {@code EXEC} waits for all. */
    @Nullable
    CompletableFuture<?> awaitedBy(@Nullable Command command, Transaction transaction) {
        holds.removeIf(hold -> hold.end.isDone());
        if (command == null || (transaction.isOpen() && !command.endsTransaction())) {
            return null;
        }
        return holds.stream()
                .filter(hold -> hold.applies.test(command)
                        || transaction.queuedCommands().anyMatch(hold.applies))
                .map(Hold::end)
                .findFirst()
                .orElse(null);
    }
}
