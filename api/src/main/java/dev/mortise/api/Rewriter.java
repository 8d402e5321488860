package dev.mortise.api;

/**
 * Describes a value as the commands that rebuild it. Like a codec, it may run on another thread and must change nothing.
 *
 * @param <T> the class of the values
 */
@FunctionalInterface
public interface Rewriter<T> {
    /** Emits commands that create the absent key with this value. The engine adds the deadline. */
    void rewrite(Bytes key, T value, Commands out);

    /** Whether commands can rebuild all of this value. If not, the engine emits one {@code RESTORE} instead. */
    default boolean canExpress(T value) {
        return true;
    }

    /** Takes the commands. */
    @FunctionalInterface
    interface Commands {
        /** Adds a command, whose words are each a {@link Bytes}, {@code byte[]}, text or number. */
        void emit(Object... words);
    }
}
