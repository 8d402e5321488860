package dev.mortise.types.zset;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Registry;
import org.jspecify.annotations.Nullable;

/** Reading and counting runs of members. */
final class RangeCommands {
    private static final String LIMIT = "[LIMIT <offset:integer count:integer>]";

    private RangeCommands() {}

    static void register(Registry registry) {
        registry.read("ZRANGE")
                .key("key")
                .syntax("start stop [BYSCORE|BYLEX] [REV] " + LIMIT + " [WITHSCORES]")
                .summary("Returns members by rank, score or name.")
                .run(call -> range(call, null, false));
        registry.read("ZREVRANGE")
                .key("key")
                .syntax("start:integer stop:integer [WITHSCORES]")
                .summary("Returns members by rank, highest first.")
                .run(call -> range(call, Interval.Kind.RANK, true));
        registry.read("ZRANGEBYSCORE")
                .key("key")
                .syntax("min:double max:double [WITHSCORES] " + LIMIT)
                .summary("Returns members by score.")
                .run(call -> range(call, Interval.Kind.SCORE, false));
        registry.read("ZREVRANGEBYSCORE")
                .key("key")
                .syntax("max:double min:double [WITHSCORES] " + LIMIT)
                .summary("Returns members by score, highest first.")
                .run(call -> range(call, Interval.Kind.SCORE, true));
        registry.read("ZRANGEBYLEX")
                .key("key")
                .syntax("min max " + LIMIT)
                .summary("Returns members of equal score by name.")
                .run(call -> range(call, Interval.Kind.LEX, false));
        registry.read("ZREVRANGEBYLEX")
                .key("key")
                .syntax("max min " + LIMIT)
                .summary("Returns members of equal score by name, last first.")
                .run(call -> range(call, Interval.Kind.LEX, true));
        registry.write("ZRANGESTORE")
                .uses(KeyUse.WRITE, KeyUse.READ)
                .key("dst")
                .key("src")
                .syntax("min max [BYSCORE|BYLEX] [REV] " + LIMIT)
                .summary("Stores what ZRANGE selects.")
                .run(RangeCommands::store);
        registry.read("ZCOUNT")
                .key("key")
                .syntax("min:double max:double")
                .flags(FAST)
                .summary("Counts the members between two scores.")
                .run(call -> count(call, Interval.Kind.SCORE));
        registry.read("ZLEXCOUNT")
                .key("key")
                .syntax("min max")
                .flags(FAST)
                .summary("Counts the members of equal score between two names.")
                .run(call -> count(call, Interval.Kind.LEX));
    }

    private static void range(Call call, Interval.@Nullable Kind kind, boolean reversed) {
        RangeQuery query = new RangeQuery(call.args(), kind, reversed, true);
        query.run(call.keys(), count -> EntryReply.start(call.reply(), count, query.withScores()));
    }

    private static void store(Call call) {
        Bytes destination = call.args().next();
        ZSet result = new ZSet();
        new RangeQuery(call.args(), null, false, false).run(call.keys(), count -> result::put);
        SortedSetModule.store(call, destination, result);
    }

    private static void count(Call call, Interval.Kind kind) {
        Bytes key = call.args().next();
        Interval interval = kind.parse(call.args().next(), call.args().next());
        call.reply()
                .integer(interval.in(call.keys().readOrNew(key, TYPE).members()).count());
    }
}
