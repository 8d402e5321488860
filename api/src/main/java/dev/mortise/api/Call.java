package dev.mortise.api;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One run of a command. Neither it nor its parts may be used after the handler returns. */
public interface Call {
    /** The command's arguments. */
    Arguments args();

    /** The keys of the selected database. */
    Keys keys();

    /** Takes the command's one reply. */
    Reply reply();

    /** The number of the selected database. */
    int database();

    /** Returns a module's state, which {@link Registry#state} has declared. It must not be changed. */
    <T> T state(DataType<T> type);

    /** Returns a module's state to change until the handler returns. The command is then logged. */
    <T> T changeState(DataType<T> type);

    /**
     * Runs another command at this one's moment. It cannot block, nor touch a key that this handler has open for writing.
     *
     * <p>The writes that a handler invokes are logged as themselves, in one transaction with its own changes. Those are logged by
     * their results. After only reads they are logged as after {@link #now}.
     *
     * @param words each a {@link Bytes}, {@code byte[]}, text or number
     * @return the RESP3 reply: {@link Bytes}, a {@code String} for a status, a {@code Long}, {@code Double}, {@code Boolean},
     *     {@code List}, {@code Set} or {@code Map}, or null
     * @throws CommandException if the reply is an error
     */
    @Nullable
    Object invoke(Object... words);

    /** For a module that runs scripts in some language. */
    Scripts scripts();

    /** The values of all settings, those of Mortise and of other modules included. */
    SettingValues settings();

    /**
     * Whether the command comes from the log, at the start, or from a primary. It was accepted once, so a limit that has been lowered since
     * must not refuse it: an error now stops the start.
     */
    boolean isReplay();

    /**
     * The Unix time in milliseconds, frozen for this command.
     *
     * <p>A write that asks for the time would not replay to the same result. So the engine logs the resulting values
     * in place of the command, unless the handler calls {@link #logAs}.
     */
    long now();

    /** A source of randomness. A write that uses it is logged as with {@link #now}. */
    RandomGenerator random();

    /**
     * Logs this command in place of the one that the client sent. It must have the same effect whenever it is replayed.
     * Call it several times to log several commands. Nothing is logged if no key changed.
     *
     * @param words each a {@link Bytes}, {@code byte[]}, text or number
     */
    void logAs(Object... words);

    /** Logs the values of the changed keys in place of the command, as after {@link #now}. */
    void logResult();

    /**
     * Makes the client wait, in place of a reply. The command runs again from its start each time that a key is ready, before
     * those that blocked later, until it replies. At the timeout the reply is {@link Reply#nilArray}.
     *
     * @return false if it cannot wait, as in a transaction. The handler must then reply
     */
    boolean block(Wait wait);

    /**
     * Announces a keyspace event, in place of the one that {@link CommandBuilder#event} gives a key that the command writes.
     * It may be called several times.
     */
    void event(DataType<?> type, String name, Bytes key);
}
