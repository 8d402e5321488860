package dev.mortise.types.zset;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.structures.ScoredMembers;
import java.util.List;

/** Removing members: by name, by range, or from either end. */
final class RemoveCommands {
    private RemoveCommands() {}

    static void register(Registry registry) {
        registry.write("ZREM")
                .key("key")
                .strings("member")
                .flags(FAST, SHRINKS)
                .summary("Removes members.")
                .prefetch(TYPE, MemberCommands.FIRST_MEMBER)
                .run(RemoveCommands::remove);
        registry.write("ZREMRANGEBYRANK")
                .key("key")
                .integer("start")
                .integer("stop")
                .flags(SHRINKS)
                .summary("Removes members by rank.")
                .run(call -> removeRange(call, Interval.Kind.RANK));
        registry.write("ZREMRANGEBYSCORE")
                .key("key")
                .syntax("min:double max:double")
                .flags(SHRINKS)
                .summary("Removes members by score.")
                .run(call -> removeRange(call, Interval.Kind.SCORE));
        registry.write("ZREMRANGEBYLEX")
                .key("key")
                .syntax("min max")
                .flags(SHRINKS)
                .summary("Removes members of equal score by name.")
                .run(call -> removeRange(call, Interval.Kind.LEX));
        registry.write("ZPOPMIN")
                .key("key")
                .syntax("[count:integer]")
                .flags(FAST, SHRINKS)
                .summary("Removes and returns the lowest members.")
                .run(call -> pop(call, false));
        registry.write("ZPOPMAX")
                .key("key")
                .syntax("[count:integer]")
                .flags(FAST, SHRINKS)
                .summary("Removes and returns the highest members.")
                .run(call -> pop(call, true));
        registry.write("ZMPOP")
                .syntax("numkeys:integer key:key... <MIN|MAX> [COUNT count:integer]")
                .flags(SHRINKS)
                .summary("Pops from the first of several sets that exists.")
                .run(RemoveCommands::popFromFirst);
    }

    private static void remove(Call call) {
        Bytes key = call.args().next();
        ScoredMembers members = call.keys().writeOrCreate(key, TYPE).members();
        int sizeBefore = members.size();
        while (call.args().hasNext()) {
            members.remove(call.args().next());
        }
        replyRemoved(call, key, sizeBefore - members.size());
    }

    private static void removeRange(Call call, Interval.Kind kind) {
        Bytes key = call.args().next();
        Interval interval = kind.parse(call.args().next(), call.args().next());
        ScoredMembers members = call.keys().writeOrCreate(key, TYPE).members();
        Interval.Ranks ranks = interval.in(members);
        if (ranks.count() > 0 && ranks.count() == members.size()) {
            call.keys().delete(key);
        } else {
            members.removeRange(ranks.from(), ranks.to());
        }
        replyRemoved(call, key, ranks.count());
    }

    private static void replyRemoved(Call call, Bytes key, int count) {
        if (count == 0) {
            call.keys().leaveUnchanged(key);
        }
        call.reply().integer(count);
    }

    private static void pop(Call call, boolean highest) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.remaining() > 1) {
            throw CommandException.syntax();
        }
        boolean asPairs = args.hasNext() && call.reply().protocol() == 3;
        long count = args.hasNext() ? args.nextAtLeast(0, "ERR value is out of range, must be positive") : 1;
        pop(call, key, highest, count, asPairs);
    }

    private static void pop(Call call, Bytes key, boolean highest, long wanted, boolean asPairs) {
        ZSet set = call.keys().writeOrCreate(key, TYPE);
        int size = set.size();
        int count = (int) Math.min(wanted, size);
        set.forEach(
                highest ? size - 1 : 0,
                count,
                highest ? -1 : 1,
                EntryReply.startWithScores(call.reply(), count, asPairs));
        if (count == 0) {
            call.keys().leaveUnchanged(key);
        } else {
            call.event(TYPE, highest ? "zpopmax" : "zpopmin", key);
            set.members().removeRange(highest ? size - count : 0, highest ? size : count);
        }
    }

    private static void popFromFirst(Call call) {
        Arguments args = call.args();
        List<Bytes> keys = args.next(args.nextAtLeast(1, "ERR numkeys should be greater than 0"));
        boolean highest = args.nextIs("MAX");
        if (!highest && !args.nextIs("MIN")) {
            throw CommandException.syntax();
        }
        long count = args.nextIs("COUNT") ? args.nextAtLeast(1, "ERR count should be greater than 0") : 1;
        args.expectEnd();
        for (Bytes key : keys) {
            if (call.keys().read(key, TYPE) != null) {
                call.reply().array(2);
                call.reply().bulk(key);
                pop(call, key, highest, count, true);
                return;
            }
        }
        call.reply().nilArray();
    }
}
