package dev.mortise.api;

import dev.mortise.api.spi.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a blocked command waits for: see {@link Call#block}.
 *
 * @param type null if there are no keys
 * @param timeoutMillis 0 waits for ever
 * @param evenIfGone whether the command also runs again when a key is deleted, or gets another type
 * @param retry what runs again, if not the same request
 * @param wakeTime when it runs again though no key has changed, or {@link Keys#NO_DEADLINE}
 */
public record Wait(
        @Nullable DataType<?> type,
        List<Bytes> keys,
        long timeoutMillis,
        boolean evenIfGone,
        @Nullable Request retry,
        long wakeTime) {
    /** Leaves room to add the present time, which is where Redis draws the line. */
    private static final long MAX_MILLIS = Long.MAX_VALUE - (1L << 42);

    /** Waits until a command leaves one of the keys changed, and with a value of the type. */
    public static Wait on(DataType<?> type, List<Bytes> keys, long timeoutMillis) {
        return new Wait(type, keys, timeoutMillis, false, null, Keys.NO_DEADLINE);
    }

    /** Also runs the command again when a key is deleted, or gets another type. */
    public Wait orUntilGone() {
        return new Wait(type, keys, timeoutMillis, true, retry, wakeTime);
    }

    /** Also runs the command again at a Unix time in milliseconds, as when an item will be due. The timeout goes on as before. */
    public Wait orUntil(long time) {
        return new Wait(type, keys, timeoutMillis, evenIfGone, retry, Math.max(0, time));
    }

    /** For a command whose arguments would mean something else later, as "the newest entry" does. */
    public Wait retryAs(Object... words) {
        return new Wait(type, keys, timeoutMillis, evenIfGone, Request.of(words), wakeTime);
    }

    /** Reads a timeout in seconds as milliseconds, or ends the command with Redis's error. */
    public static long parseSeconds(Bytes word) {
        double seconds;
        try {
            // Redis reads a long double, which has a wider range. A leading blank is refused all the same.
            seconds = word.isEmpty() || word.get(0) <= ' ' ? Numbers.parseDouble(word) : Numbers.parseLooseDouble(word);
        } catch (CommandException e) {
            throw new CommandException("ERR timeout is not a float or out of range");
        }
        return checked((long) Math.ceil(seconds * 1000));
    }

    /** Reads a timeout in milliseconds, or ends the command with Redis's error. */
    public static long parseMillis(Bytes word) {
        if (!Numbers.isLong(word)) {
            throw new CommandException("ERR timeout is not an integer or out of range");
        }
        return checked(Numbers.parseLong(word));
    }

    private static long checked(long millis) {
        if (millis < 0 || millis > MAX_MILLIS) {
            throw new CommandException(millis < 0 ? "ERR timeout is negative" : "ERR timeout is out of range");
        }
        return millis;
    }
}
