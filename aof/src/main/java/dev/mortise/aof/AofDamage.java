package dev.mortise.aof;

import dev.mortise.api.MalformedDataException;

/** Bytes in a file of commands that are not as they were written. */
public final class AofDamage extends MalformedDataException {
    private final long wholeUpTo;
    private final boolean amongBatches;

    AofDamage(String message, Throwable cause, long wholeUpTo, boolean amongBatches) {
        super(message, cause);
        this.wholeUpTo = wholeUpTo;
        this.amongBatches = amongBatches;
    }

    /** The end of the last whole batch, transaction or command. */
    public long wholeUpTo() {
        return wholeUpTo;
    }

    /** False if the commands just before it are a peer's, which have no checksums. */
    public boolean isAmongBatches() {
        return amongBatches;
    }
}
