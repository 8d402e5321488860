package dev.mortise;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection without a socket: commands run on the calling thread, and a write returns once it is as safe as over the
 * network. It may be shared by threads, which then share what {@code SELECT} chooses and the subscriptions, but not their transactions.
 */
public interface Client extends AutoCloseable {
    /**
     * Runs a command, whose words are each text, a number, {@code byte[]} or {@link Bytes}. A command that blocks holds
     * the thread; an interrupt or {@link #close} ends it with an {@code UNBLOCKED} error.
     *
     * @return the RESP3 reply: {@link Bytes} for a string, {@link String} for a status, {@link Long}, {@link Double},
     *     {@link Boolean}, {@link List}, {@link Set}, {@link Map} or null
     * @throws CommandException if the reply is an error
     * @throws IllegalStateException if this client or its Mortise is closed
     */
    @Nullable
    Object call(Object... words);

    /** As {@link #call}, with every string in the reply read as UTF-8 into a {@link String}. */
    default @Nullable Object callText(Object... words) {
        return asText(call(words));
    }

    /** As {@link #call}, for a command whose reply is an integer. */
    default long callLong(Object... words) {
        if (call(words) instanceof Long number) {
            return number;
        }
        throw new IllegalArgumentException("the reply to " + words[0] + " is not an integer");
    }

    /** Runs {@code GET}, and returns the string or null. */
    default @Nullable Bytes get(Bytes key) {
        return (Bytes) call(CommandNames.GET, key);
    }

    /** Runs {@code SET}. */
    default void set(Bytes key, Bytes value) {
        call(CommandNames.SET, key, value);
    }

    /**
     * Runs a function as the handler of a command that reads: under the engine's lock, with the values themselves. It must be quick, and
     * neither keep nor return a value or a view of its bytes. Whatever it throws is thrown here. It is never part of a {@code MULTI}.
     */
    <R extends @Nullable Object> R read(Function<Call, R> function);

    /**
     * As {@link #read(Function)}, for a function that may change keys. The log gets the whole of each changed value, unless the function
     * names a command with {@link Call#logAs}.
     */
    <R extends @Nullable Object> R write(Function<Call, R> function);

    /** As {@link #read(Function)}, on one key's value, or on a new one if the key is absent. */
    default <T, R extends @Nullable Object> R read(String key, DataType<T> type, Function<T, R> function) {
        return read(call -> function.apply(call.keys().readOrNew(Bytes.of(key), type)));
    }

    /** As {@link #write(Function)}, on one key's value, which is created if need be. */
    default <T, R extends @Nullable Object> R write(String key, DataType<T> type, Function<T, R> function) {
        return write(call -> function.apply(call.keys().writeOrCreate(Bytes.of(key), type)));
    }

    /**
     * Waits for a message of the channels that {@code SUBSCRIBE} and its relatives have named.
     *
     * @return null if none came in time
     * @throws IllegalStateException if this client is closed, as it is once it has left 64 MB of messages untaken
     */
    @Nullable
    Message nextMessage(Duration timeout) throws InterruptedException;

    /** Ends its blocked commands and its subscriptions. */
    @Override
    void close();

    private static @Nullable Object asText(@Nullable Object reply) {
        if (reply instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> text = new LinkedHashMap<>();
            map.forEach((key, value) -> text.put(asText(key), asText(value)));
            return text;
        }
        if (reply instanceof Collection<?> elements) {
            Collection<@Nullable Object> text = reply instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
            elements.forEach(element -> text.add(asText(element)));
            return text;
        }
        return reply instanceof Bytes ? reply.toString() : reply;
    }
}
