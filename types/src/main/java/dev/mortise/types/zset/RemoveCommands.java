package dev.mortise.types.zset;

import static dev.mortise.api.CommandFlag.BLOCKING;
import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import dev.mortise.structures.ScoredMembers;
import dev.mortise.types.collection.Changes;
import dev.mortise.types.pop.MultiKeyPops;
import java.util.function.ObjDoubleConsumer;

/** Removing members: by name, by range, or from either end. */
final class RemoveCommands {
    private enum Extreme {
        MIN,
        MAX
    }

    private static final MultiKeyPops<ZSet, Extreme> MULTI_KEY =
            new MultiKeyPops<>(TYPE, Extreme.class, RemoveCommands::popMany);

    private RemoveCommands() {}

    static void register(Registry registry) {
        registry.write("ZREM")
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("member")
                .flags(FAST, SHRINKS)
                .summary("Removes members.")
                .prefetch(TYPE, MemberCommands.FIRST_MEMBER)
                .run(RemoveCommands::remove);
        registry.write("ZREMRANGEBYRANK")
                .uses(KeyUse.WRITE)
                .key("key")
                .integer("start")
                .integer("stop")
                .flags(SHRINKS)
                .summary("Removes members by rank.")
                .run(call -> removeRange(call, Interval.Kind.RANK));
        registry.write("ZREMRANGEBYSCORE")
                .uses(KeyUse.WRITE)
                .key("key")
                .syntax("min:double max:double")
                .flags(SHRINKS)
                .summary("Removes members by score.")
                .run(call -> removeRange(call, Interval.Kind.SCORE));
        registry.write("ZREMRANGEBYLEX")
                .uses(KeyUse.WRITE)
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
                .run(MULTI_KEY::popMany);
        registry.write("BZMPOP")
                .syntax("timeout:double numkeys:integer key:key... <MIN|MAX> [COUNT count:integer]")
                .flags(SHRINKS, BLOCKING)
                .summary("Pops from the first of several sets that exists, or waits for one.")
                .run(MULTI_KEY::popManyOrWait);
        registry.write("BZPOPMIN")
                .keys("key")
                .syntax("timeout:double")
                .flags(FAST, SHRINKS, BLOCKING)
                .summary("Pops the lowest member of the first set that exists, or waits for one.")
                .run(call -> MULTI_KEY.popOneOrWait(call, (key, set) -> popOne(call, key, set, false)));
        registry.write("BZPOPMAX")
                .keys("key")
                .syntax("timeout:double")
                .flags(FAST, SHRINKS, BLOCKING)
                .summary("Pops the highest member of the first set that exists, or waits for one.")
                .run(call -> MULTI_KEY.popOneOrWait(call, (key, set) -> popOne(call, key, set, true)));
    }

    private static void remove(Call call) {
        Bytes key = call.args().next();
        ScoredMembers members = call.keys().writeOrCreate(key, TYPE).members();
        int sizeBefore = members.size();
        while (call.args().hasNext()) {
            members.remove(call.args().next());
        }
        Changes.replyWithCount(call, key, sizeBefore - members.size());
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
        Changes.replyWithCount(call, key, ranks.count());
    }

    private static void pop(Call call, boolean highest) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (args.remaining() > 1) {
            throw CommandException.syntax();
        }
        boolean asPairs = args.hasNext() && call.reply().protocol() == 3;
        long count = args.hasNext() ? args.nextAtLeast(0, "ERR value is out of range, must be positive") : 1;
        pop(call, key, call.keys().readOrNew(key, TYPE), highest, count, asPairs);
    }

    private static void pop(Call call, Bytes key, ZSet set, boolean highest, long wanted, boolean asPairs) {
        int count = (int) Math.min(wanted, set.size());
        take(call, key, set, highest, count, EntryReply.startWithScores(call.reply(), count, asPairs));
    }

    private static void popMany(Call call, Bytes key, ZSet set, Extreme extreme, long count) {
        pop(call, key, set, extreme == Extreme.MAX, count, true);
        call.logAs(extreme == Extreme.MAX ? "ZPOPMAX" : "ZPOPMIN", key, count);
    }

    private static void popOne(Call call, Bytes key, ZSet set, boolean highest) {
        take(call, key, set, highest, 1, (member, score) -> {
            call.reply().array(3);
            call.reply().bulk(key);
            call.reply().bulk(member);
            call.reply().decimal(score);
        });
        call.logAs(highest ? "ZPOPMAX" : "ZPOPMIN", key);
    }

    /** The reply comes first, so that nothing is taken if it is too large. */
    private static void take(
            Call call, Bytes key, ZSet set, boolean highest, int count, ObjDoubleConsumer<Bytes> taker) {
        int size = set.size();
        set.forEach(highest ? size - 1 : 0, count, highest ? -1 : 1, taker);
        if (count > 0) {
            call.event(TYPE, highest ? "zpopmax" : "zpopmin", key);
            call.keys()
                    .writeOrCreate(key, TYPE)
                    .members()
                    .removeRange(highest ? size - count : 0, highest ? size : count);
        }
    }
}
