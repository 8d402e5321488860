package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a command's {@link Prefetcher} once for the commands of a batch that share it and its key. */
final class ValueLookahead {
    /** What this many commands load still fits the cache when they run. */
    private static final int MAX_COMMANDS = 64;

    /** Ends the search, which would be quadratic in a batch over many keys. */
    private static final int MAX_STRANGERS_IN_A_ROW = 4;

    /** A smaller value stays in the processor's cache anyway. */
    private static final int MIN_VALUE_BYTES = 256 * 1024;

    /** After a small value, this many commands are taken to have one too. Finding out would cost each a lookup. */
    private static final int SKIPPED_AFTER_SMALL_VALUE = 16;

    private ValueLookahead() {}

    /** Prefetches for the request at {@code first} and those like it, and sets their bits in {@code covered}. */
    static <T> long run(
            Command.Prefetch<T> prefetch,
            KeyAccess keys,
            List<Request> requests,
            @Nullable Command[] commands,
            int first,
            BitSet covered) {
        Bytes key = keyOf(requireNonNull(commands[first]), requests.get(first));
        T value = key == null ? null : keys.peekObject(key, prefetch.type(), MIN_VALUE_BYTES);
        if (key == null || value == null) {
            covered.set(first, first + SKIPPED_AFTER_SMALL_VALUE);
            return 0;
        }
        List<Arguments> group = new ArrayList<>();
        for (int i = first, last = first;
                i < commands.length && i - last <= MAX_STRANGERS_IN_A_ROW && group.size() < MAX_COMMANDS;
                i++) {
            Command command = commands[i];
            if (command != null && prefetch.equals(command.prefetch()) && key.equals(keyOf(command, requests.get(i)))) {
                ArgumentCursor arguments = new ArgumentCursor();
                arguments.start(command, requests.get(i));
                arguments.next();
                group.add(arguments);
                covered.set(i);
                last = i;
            }
        }
        try {
            return group.size() > 1 ? prefetch.prefetcher().prefetch(value, group) : 0;
        } catch (CommandException badArguments) {
            return 0; // The command will say so itself.
        }
    }

    private static @Nullable Bytes keyOf(Command command, Request request) {
        return command.acceptsWordCount(request.size()) ? request.word(command.nameWords()) : null;
    }
}
