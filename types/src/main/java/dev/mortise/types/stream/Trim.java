package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import org.jspecify.annotations.Nullable;

/** One run of the trimming options of {@code XADD} and {@code XTRIM}. */
final class Trim {
    static final String SYNTAX = "<MAXLEN|MINID> [=|~] threshold [LIMIT count:integer]";
    private static final Bytes MAXLEN = Bytes.of("MAXLEN");
    private static final Bytes MINID = Bytes.of("MINID");
    private static final long ABSENT = -1;

    private long maxLength = ABSENT;
    private @Nullable StreamId minId;
    private boolean approximate;

    /** The most entries to remove; 0 is no limit. */
    private long limit = ABSENT;

    private DeletePolicy policy = DeletePolicy.KEEPREF;
    private boolean hasPolicy;

    /** Tracked only where entries may be skipped. */
    private StreamId lastRemoved = StreamId.MIN;

    /** Reads one option, and returns false if the next word starts none. */
    boolean readOption(Arguments args) {
        Bytes word = args.peek(0);
        boolean byLength = word.is("MAXLEN");
        if (args.remaining() > 1 && (byLength || word.is("MINID"))) {
            args.next();
            readThreshold(args, byLength);
            return true;
        }
        if (args.remaining() > 1 && word.is("LIMIT")) {
            args.next();
            limit = notNegative(args.nextLong(), "LIMIT");
            return true;
        }
        DeletePolicy named = hasPolicy ? null : DeletePolicy.read(args);
        if (named != null) {
            policy = named;
            hasPolicy = true;
        }
        return named != null;
    }

    private void readThreshold(Arguments args, boolean byLength) {
        if (isWanted()) {
            throw new CommandException(
                    "ERR syntax error, MAXLEN and MINID options at the same time are not compatible");
        }
        approximate = args.remaining() > 1 && args.nextIs("~");
        if (!approximate && args.remaining() > 1) {
            args.nextIs("=");
        }
        if (byLength) {
            maxLength = notNegative(args.nextLong(), "MAXLEN");
        } else {
            minId = Ids.exact(args.next());
        }
    }

    private static long notNegative(long value, String option) {
        if (value < 0) {
            throw new CommandException("ERR The " + option + " argument must be >= 0.");
        }
        return value;
    }

    /** Checks the options together, once all are read. */
    void complete(Call call, NodeLimits limits, boolean required) {
        if (!isWanted() && limit > 0) {
            throw new CommandException("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy");
        }
        if (!isWanted() && required) {
            throw new CommandException("ERR syntax error, XTRIM must be called with a trimming strategy");
        }
        if (call.isReplay()) {
            limit = 0; // Redis turns ~ into = in its log, and leaves the LIMIT there.
        } else if (limit == ABSENT) {
            limit = approximate ? limits.trimLimit() : 0;
        } else if (!approximate) {
            throw new CommandException("ERR syntax error, LIMIT cannot be used without the special ~ option");
        }
    }

    private boolean isWanted() {
        return maxLength != ABSENT || minId != null;
    }

    /** Returns how many entries it removed. */
    long apply(StreamValue stream) {
        Entries entries = stream.entries;
        long before = entries.length();
        int number = isWanted() ? entries.head() : Entries.NONE;
        while (number != Entries.NONE && entries.length() > maxLength) {
            StreamNode node = entries.node(number);
            if (limit > 0 && before - entries.length() + node.liveCount() > limit) {
                break;
            }
            boolean whole = minId == null
                    ? entries.length() - node.liveCount() >= maxLength
                    : node.lastId().isBefore(minId);
            if (!whole) {
                // As in Redis, ~ spares a node only where whole nodes can go unread.
                if (!approximate || policy != DeletePolicy.KEEPREF) {
                    trimWithin(stream, number);
                }
                break;
            }
            if (policy != DeletePolicy.KEEPREF && policy.allowsNoneFrom(stream, node.id(0)) && node.liveCount() > 0) {
                break;
            }
            number = trimWhole(stream, number);
        }
        return before - entries.length();
    }

    /** Returns the next node. */
    private int trimWhole(StreamValue stream, int number) {
        int next = stream.entries.after(number);
        if (policy != DeletePolicy.KEEPREF) {
            trimWithin(stream, number);
        }
        if (policy == DeletePolicy.KEEPREF || stream.entries.node(number).liveCount() == 0) {
            stream.entries.removeNode(number);
        }
        return next;
    }

    private void trimWithin(StreamValue stream, int number) {
        // The page may be replaced by a copy on the way, which differs only in the entries that were passed.
        StreamNode node = stream.entries.node(number);
        for (int index = node.firstLive(); index < node.slotCount() && stream.entries.length() > maxLength; index++) {
            StreamId id = node.id(index);
            if (minId != null && !id.isBefore(minId)) {
                return;
            }
            if (node.isLive(index) && policy.allows(stream, id)) {
                policy.dropReferences(stream, id);
                stream.entries.delete(number, index);
                lastRemoved = id;
            }
        }
    }

    /** Options that remove what {@link #apply} did, however the entries are cut into nodes. */
    Object[] exactOptions(StreamValue stream) {
        if (policy != DeletePolicy.ACKED) {
            Bytes length = Bytes.of(stream.entries.length());
            return policy == DeletePolicy.KEEPREF
                    ? new Object[] {MAXLEN, length}
                    : new Object[] {policy.name(), MAXLEN, length};
        }
        return lastRemoved.isMax()
                ? new Object[] {policy.name(), MAXLEN, 0}
                : new Object[] {policy.name(), MINID, lastRemoved.next().text()};
    }
}
