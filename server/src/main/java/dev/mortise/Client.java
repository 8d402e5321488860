package dev.mortise;

import dev.mortise.api.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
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

    /**
     * Waits for a message of the channels that {@code SUBSCRIBE} and its relatives have named.
     *
     * @return null if none came in time
     * @throws IllegalStateException if this client is closed, as it is once it has left 64 MB of messages untaken
     */
    @Nullable
    Message nextMessage(Duration timeout) throws InterruptedException;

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
