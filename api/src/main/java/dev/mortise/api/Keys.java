package dev.mortise.api;

import org.jspecify.annotations.Nullable;

/**
 * The keys of the selected database, as one command sees them. An expired key is absent. A key of another type than the
 * one asked for ends the command with {@code WRONGTYPE}.
 */
public interface Keys {
    /** What {@link #deadline} returns for a key that never expires. */
    long NO_DEADLINE = -1;

    /** What {@link #deadline} returns for a key that does not exist. */
    long NO_KEY = -2;

    /** Returns a value to look at until the handler returns. It must not be changed in any way: a snapshot may be reading it. */
    <T> @Nullable T read(Bytes key, DataType<T> type);

    /** As {@link #read}, with a new value, which is not stored, in place of an absent one. */
    <T> T readOrNew(Bytes key, DataType<T> type);

    /** As {@link #read}, but a key of another type counts as absent. */
    <T> @Nullable T readIfType(Bytes key, DataType<T> type);

    /** As {@link #read}, for a value of any type whose class has a capability, such as {@link Elements}. */
    default <C> @Nullable C readAs(Bytes key, Class<C> capability) {
        C value = readIfCapable(key, capability);
        if (value == null && exists(key)) {
            throw CommandException.wrongType();
        }
        return value;
    }

    /** As {@link #readAs}, but a value without the capability counts as absent. */
    <C> @Nullable C readIfCapable(Bytes key, Class<C> capability);

    /**
     * Lets a command that was declared with {@link Registry#read} change keys after all, as to keep a result for next time.
     * If it does it is logged like any write. What it has read so far is valid only until its first change.
     *
     * @return false while writes are refused. The handler must then answer without changing anything
     */
    boolean tryUpgrade();

    /** Returns a value that may be changed until the handler returns. The command is then logged. */
    <T> @Nullable T write(Bytes key, DataType<T> type);

    /** As {@link #write}, with a new value if the key is absent. */
    <T> T writeOrCreate(Bytes key, DataType<T> type);

    /**
     * Takes back a {@link #write} or {@link #writeOrCreate} whose value the handler has not changed after all. The key then counts
     * as untouched, and one that was absent stays so.
     */
    void leaveUnchanged(Bytes key);

    /**
     * Hands a value over to a key, in place of any value and deadline that it had. To change the value afterwards, get
     * it with {@link #write}.
     */
    default <T> void put(Bytes key, DataType<T> type, T value) {
        put(key, type, value, NO_DEADLINE);
    }

    /** As {@link #put(Bytes, DataType, Object)}, with a deadline in Unix milliseconds or {@link #NO_DEADLINE}. */
    <T> void put(Bytes key, DataType<T> type, T value, long deadline);

    /** Returns whether the key existed. */
    boolean delete(Bytes key);

    /** Whether the key has a value of any type. */
    default boolean exists(Bytes key) {
        return deadline(key) != NO_KEY;
    }

    /** The Unix time in milliseconds after which the key is gone, {@link #NO_DEADLINE} or {@link #NO_KEY}. */
    long deadline(Bytes key);

    /** Sets the deadline of a key, if it exists. One that has been reached deletes the key. */
    void expireAt(Bytes key, long deadline);

    /** Removes a key's deadline, and returns whether it had one. */
    boolean persist(Bytes key);
}
