package dev.mortise.api;

import org.jspecify.annotations.Nullable;

/** One run of a script. Its commands see one moment, run under its caller's permissions, and are logged as one transaction. */
public interface Script extends AutoCloseable {
    /** What a script says of itself. */
    enum Flag {
        /** Any command that writes is refused. */
        NO_WRITES,
        /** It may write beyond {@code maxmemory}. */
        ALLOW_OOM,
        /** It may run on a replica that refuses stale reads. */
        ALLOW_STALE,
        /** It has declared its flags, and is refused at the start unless all that they allow could run. */
        DECLARED
    }

    /**
     * Runs a command, and returns its reply as {@link Call#invoke} does, but in the given protocol. An error is returned too, as a
     * {@link CommandException}.
     */
    @Nullable
    Object invoke(int protocol, Object... words);

    /** Whether the caller's user may run a command. Throws {@link CommandException} if there is no such command. */
    boolean isAllowed(Object... words);

    /** Whether it has changed data, and so cannot be ended without leaving a part of its work. */
    boolean hasWritten();

    /**
     * Call it about once a millisecond. Past {@code busy-reply-threshold} it lets other clients in, who get {@code -BUSY} for all but the
     * commands that have {@link CommandFlag#BUSY}.
     *
     * @return false if the script must end at once, as the server is stopping
     */
    boolean checkpoint();

    @Override
    void close();
}
