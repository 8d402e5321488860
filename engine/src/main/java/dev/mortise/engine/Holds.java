package dev.mortise.engine;

import dev.mortise.api.CommandFlag;
import dev.mortise.api.spi.ReplyBuffer;
import dev.mortise.engine.catalog.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes clients wait with certain commands, which then run as if they had just arrived. Guarded by the engine's lock. */
public final class Holds {
    private record Hold(Predicate<Command> applies, CompletableFuture<?> end) {}

    private final List<Hold> holds = new ArrayList<>();
    private final List<CompletableFuture<Boolean>> pauses = new ArrayList<>();

    /** {@code CLIENT PAUSE}. Nothing expires or is evicted meanwhile, so the data stays as it is. */
    public void pause(long millis, boolean writesOnly) {
        CompletableFuture<Boolean> end =
                new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS);
        pauses.add(end);
        add(
                command -> !writesOnly
                        || command.writes()
                        || command.name().endsWith("publish")
                        || mayWriteByScript(command),
                end);
    }

    public static boolean mayWriteByScript(Command command) {
        return command.flags().contains(CommandFlag.SCRIPT) && !command.flags().contains(CommandFlag.READONLY);
    }

    public void unpause() {
        pauses.forEach(end -> end.complete(true));
    }

    boolean pausesWrites() {
        if (!pauses.isEmpty()) {
            pauses.removeIf(CompletableFuture::isDone);
        }
        return !pauses.isEmpty();
    }

    /** Holds commands until the future completes. */
    public void add(Predicate<Command> applies, CompletableFuture<?> end) {
        holds.removeIf(hold -> hold.end.isDone());
        holds.add(new Hold(applies, end));
    }

    /** Returns an empty reply that a command must wait for, if any. One that is only queued never waits, and {@code EXEC} waits for all. */
    @Nullable
    CompletableFuture<LateReply> awaitedBy(@Nullable Command command, Transaction transaction, ReplyBuffer like) {
        return holds.isEmpty() ? null : search(command, transaction, like);
    }

    private @Nullable CompletableFuture<LateReply> search(
            @Nullable Command command, Transaction transaction, ReplyBuffer like) {
        holds.removeIf(hold -> hold.end.isDone());
        if (command == null || (transaction.isOpen() && !command.endsTransaction())) {
            return null;
        }
        return holds.stream()
                .filter(hold -> hold.applies.test(command)
                        || transaction.queuedCommands().anyMatch(hold.applies))
                .map(hold -> hold.end.handle((result, failure) -> new LateReply(like.newBuffer(), 0, false)))
                .findFirst()
                .orElse(null);
    }
}
