package dev.mortise.api;

import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a type keeps its values in memory, as {@code OBJECT ENCODING} names it.
 *
 * @param accepts whether a value is in this encoding
 * @param inline how the value becomes bytes in its key's record, or null if it is kept as a Java object
 * @param <T> the class of the values
 */
public record Encoding<T>(
        String name, Predicate<T> accepts, @Nullable Inline<T> inline) {
    /** The most bytes that an inline value has. One that packs to more takes the next encoding that accepts it. */
    public static final int MAX_INLINE_LENGTH = 8 * 1024;

    /**
     * The conversions between a value and its bytes. These bytes never reach a file, so their layout is free to change.
     *
     * @param unpack may keep the bytes in the value that it makes, but must not change them
     * @param <T> the class of the values
     */
    public record Inline<T>(Function<T, Bytes> pack, Function<Bytes, T> unpack) {}
}
