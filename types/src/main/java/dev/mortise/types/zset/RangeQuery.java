package dev.mortise.types.zset;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Keys;
import java.util.function.IntFunction;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code ZRANGE} and its older relatives, from the key on. */
final class RangeQuery {
    private static final long NO_LIMIT = -1;

    private final Bytes key;
    private final Interval interval;
    private final Interval.Kind kind;
    private boolean reversed;
    private boolean withScores;
    private long offset;
    private long limit = NO_LIMIT;

    /**
     * Reads the arguments.
     *
     * @param fixedKind null if the options may choose the kind and the direction
     */
    RangeQuery(Arguments args, Interval.@Nullable Kind fixedKind, boolean fixedReversed, boolean allowsScores) {
        key = args.next();
        Bytes first = args.next();
        Bytes second = args.next();
        reversed = fixedReversed;
        kind = requireNonNullElse(readOptions(args, fixedKind, allowsScores), Interval.Kind.RANK);
        if (limit != NO_LIMIT && kind == Interval.Kind.RANK) {
            throw new CommandException(
                    "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
        }
        if (withScores && kind == Interval.Kind.LEX) {
            throw new CommandException("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
        }
        interval = reversed && kind != Interval.Kind.RANK ? kind.parse(second, first) : kind.parse(first, second);
    }

    private Interval.@Nullable Kind readOptions(
            Arguments args, Interval.@Nullable Kind fixedKind, boolean allowsScores) {
        Interval.Kind chosen = fixedKind;
        while (args.hasNext()) {
            if (allowsScores && args.nextIs("WITHSCORES")) {
                withScores = true;
            } else if (args.remaining() >= 3 && args.nextIs("LIMIT")) {
                offset = args.nextLong();
                limit = args.nextLong();
            } else if (fixedKind == null && !reversed && args.nextIs("REV")) {
                reversed = true;
            } else if (chosen == null && args.nextIs("BYSCORE")) {
                chosen = Interval.Kind.SCORE;
            } else if (chosen == null && args.nextIs("BYLEX")) {
                chosen = Interval.Kind.LEX;
            } else {
                throw CommandException.syntax();
            }
        }
        return chosen;
    }

    boolean withScores() {
        return withScores;
    }

    /** Passes the selected entries to the visitor that {@code start} makes for their number. */
    void run(Keys keys, IntFunction<ObjDoubleConsumer<Bytes>> start) {
        ZSet set = keys.readOrNew(key, SortedSetModule.TYPE);
        Interval.Ranks ranks = interval.in(set.members());
        int step = reversed ? -1 : 1;
        if (kind == Interval.Kind.RANK) {
            set.forEach(
                    reversed ? set.size() - 1 - ranks.from() : ranks.from(),
                    ranks.count(),
                    step,
                    start.apply(ranks.count()));
            return;
        }
        int skipped = offset < 0 ? ranks.count() : (int) Math.min(offset, ranks.count());
        int count = (int) Math.min(ranks.count() - skipped, limit < 0 ? Integer.MAX_VALUE : limit);
        set.forEach(reversed ? ranks.to() - 1 - skipped : ranks.from() + skipped, count, step, start.apply(count));
    }
}
