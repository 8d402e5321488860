package dev.mortise.api.spi;

import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where replies collect. It counts the values that collections have announced, so that a faulty handler cannot leave a
 * client waiting, and it can take a reply back.
 */
public abstract class ReplyBuffer implements Reply {
    /** A handler may not add to replies that take more than this, which leaves room to copy them beside the data. */
    protected static final int MAX_BYTES =
            (int) Math.min(Integer.MAX_VALUE / 2, Runtime.getRuntime().maxMemory() / 8);

    private int protocol = 2;
    private int replyStart;
    private boolean limited;
    private boolean overflowed;
    private BooleanSupplier mustFinish = () -> false;

    /** The values still due to the reply, or to the current element of the innermost open array. */
    private long owed;

    private @Nullable OpenArray open;

    private static final class OpenArray {
        final @Nullable OpenArray outer;
        final long owedOutside;
        final int position;
        int length;

        OpenArray(@Nullable OpenArray outer, long owedOutside, int position) {
            this.outer = outer;
            this.owedOutside = owedOutside;
            this.position = position;
        }
    }

    /** How much has been written, in the buffer's own unit. */
    public abstract int position();

    /** An empty buffer of the same kind, for one reply that comes later. Any thread may call this. */
    public abstract ReplyBuffer newBuffer();

    /** Drops what was written after a position. */
    protected abstract void truncate(int position);

    /** Puts the header of an array at an earlier position. */
    protected abstract void insertArray(int position, int length);

    /** Expects one reply, and returns the position at which it starts. */
    public final int startReply(int protocol) {
        this.protocol = protocol;
        owed = 1;
        replyStart = position();
        return replyStart;
    }

    /**
     * Applies {@link #MAX_BYTES} until {@link #endLimit}. Going past it ends the handler, unless that must finish since it
     * has begun to change keys. Its reply is then dropped as it comes.
     */
    @SuppressWarnings("ReferenceEquality")
    public final void startLimit(BooleanSupplier handlerMustFinish) {
        if (mustFinish != handlerMustFinish) { // Storing a reference costs more than comparing it.
            mustFinish = handlerMustFinish;
        }
        limited = true;
    }

    /** Returns whether the reply has been dropped. */
    public final boolean endLimit() {
        boolean dropped = overflowed;
        limited = false;
        overflowed = false;
        return dropped;
    }

    /** A buffer calls this before it grows beyond {@link #MAX_BYTES}. */
    protected final void overflow() {
        if (!limited) {
            return;
        }
        if (!mustFinish.getAsBoolean()) {
            throw new CommandException("ERR the reply would be larger than " + (MAX_BYTES >> 20) + " MB");
        }
        overflowed = true;
        truncate(replyStart);
    }

    /** Drops the reply that started at the position, and expects another in its place. */
    public final void rewind(int position) {
        truncate(position);
        owed = 1;
        open = null;
    }

    /** Whether {@link #insertArray} is still to come for an earlier position. */
    protected final boolean hasOpenArray() {
        return open != null;
    }

    /** Whether exactly one whole reply has been written. */
    public final boolean isComplete() {
        return owed == 0 && open == null;
    }

    @Override
    public final int protocol() {
        return protocol;
    }

    /** Every method that writes a value or a header calls this first. */
    protected final void count(long elements) {
        if (owed == 0 || elements < 0) {
            countUnannounced(elements);
        }
        owed += elements - 1;
    }

    private void countUnannounced(long elements) {
        if (elements < 0) {
            throw new IllegalArgumentException("a reply cannot have a negative length");
        }
        if (open == null) {
            throw new IllegalStateException("the handler wrote more replies than it announced");
        }
        open.length++;
        owed = 1;
    }

    @Override
    public final void beginArray() {
        count(0);
        open = new OpenArray(open, owed, position());
        owed = 0;
    }

    @Override
    public final void endArray() {
        OpenArray array = open;
        if (array == null || owed != 0) {
            throw new IllegalStateException("endArray() needs a beginArray(), and whole elements in between");
        }
        if (!overflowed) {
            insertArray(array.position, array.length);
        }
        owed = array.owedOutside;
        open = array.outer;
    }
}
