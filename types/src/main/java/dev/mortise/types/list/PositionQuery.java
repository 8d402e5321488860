package dev.mortise.types.list;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Reply;

/** One search of {@code LPOS}. */
final class PositionQuery {
    static final String SYNTAX = "[RANK rank:integer] [COUNT num-matches:integer] [MAXLEN len:integer]";

    private long rank = 1;
    private long count = 1;
    private boolean repliesWithArray;
    private long reach = Long.MAX_VALUE;
    private long matches;

    PositionQuery(Arguments args) {
        while (args.hasNext()) {
            if (args.nextIs("RANK")) {
                rank = Direction.nextCount(args);
                if (rank == 0) {
                    throw new CommandException(
                            "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... "
                                    + "or use negative to start from the end of the list");
                }
            } else if (args.nextIs("COUNT")) {
                count = nextLimit(args, "ERR COUNT can't be negative");
                repliesWithArray = true;
            } else if (args.nextIs("MAXLEN")) {
                reach = nextLimit(args, "ERR MAXLEN can't be negative");
            } else {
                throw CommandException.syntax();
            }
        }
    }

    /** Zero is no limit. */
    private static long nextLimit(Arguments args, String error) {
        long limit = args.nextAtLeast(0, error);
        return limit == 0 ? Long.MAX_VALUE : limit;
    }

    void answer(ListValue list, Bytes element, Reply reply) {
        if (repliesWithArray) {
            reply.beginArray();
        }
        long skipped = Math.abs(rank) - 1;
        list.elements().find(Direction.startOf(rank), element, (int) Math.min(reach, list.size()), index -> {
            if (++matches > skipped) {
                reply.integer(index);
            }
            return matches - skipped < count;
        });
        if (repliesWithArray) {
            reply.endArray();
        } else if (matches <= skipped) {
            reply.nil();
        }
    }
}
