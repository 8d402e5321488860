package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Wait;
import java.util.ArrayList;
import java.util.List;

/** The arguments of {@code XREAD} and {@code XREADGROUP}. */
final class ReadQuery {
    static final long NO_WAIT = -1;
    private static final long NO_CLAIM = -1;

    long count = Long.MAX_VALUE;
    long timeoutMillis = NO_WAIT;
    long minIdleMillis = NO_CLAIM;
    Bytes group = Bytes.EMPTY;
    Bytes consumer = Bytes.EMPTY;
    boolean needsAcknowledgement = true;
    final List<Bytes> keys = new ArrayList<>();

    /** One for each key. */
    final List<Bytes> positions = new ArrayList<>();

    private final boolean forGroup;
    private boolean hasGroup;

    ReadQuery(Arguments args, boolean forGroup) {
        this.forGroup = forGroup;
        while (args.remaining() < 2 || !args.nextIs("STREAMS")) {
            readOption(args);
        }
        if (args.remaining() % 2 != 0) {
            throw new CommandException(
                    "ERR Unbalanced '" + args.command() + "' list of streams: for each stream key an ID"
                            + (forGroup ? " or '>'" : ", '+', or '$'") + " must be specified.");
        }
        if (forGroup && !hasGroup) {
            throw new CommandException("ERR Missing GROUP option for XREADGROUP");
        }
        for (int keyCount = args.remaining() / 2; args.hasNext(); ) {
            (keys.size() < keyCount ? keys : positions).add(args.next());
        }
    }

    boolean claims() {
        return minIdleMillis != NO_CLAIM;
    }

    private void readOption(Arguments args) {
        if (args.nextIs("COUNT")) {
            long given = args.nextLong();
            count = given > 0 ? given : Long.MAX_VALUE;
        } else if (args.nextIs("BLOCK")) {
            timeoutMillis = Wait.parseMillis(args.next());
        } else if (args.remaining() > 2 && args.nextIs("GROUP")) {
            checkForGroup("GROUP");
            hasGroup = true;
            group = args.next();
            consumer = args.next();
        } else if (args.remaining() > 1 && args.nextIs("CLAIM")) {
            checkForGroup("CLAIM");
            minIdleMillis = args.nextLong("ERR min-idle-time is not an integer or out of range");
            if (minIdleMillis < 0) {
                throw new CommandException("ERR min-idle-time must be a positive integer");
            }
        } else if (args.nextIs("NOACK")) {
            checkForGroup("NOACK");
            needsAcknowledgement = false;
        } else {
            throw CommandException.syntax();
        }
    }

    private void checkForGroup(String option) {
        if (!forGroup) {
            throw new CommandException(
                    "ERR The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
        }
    }
}
