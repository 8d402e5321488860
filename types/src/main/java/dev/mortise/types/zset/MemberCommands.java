package dev.mortise.types.zset;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.structures.ScoredMembers;

/** Asking about single members. */
final class MemberCommands {
    /** For the commands whose member follows their key. */
    static final ZSetPrefetcher FIRST_MEMBER = new ZSetPrefetcher(args -> Double.NaN);

    private MemberCommands() {}

    static void register(Registry registry) {
        registry.read("ZCARD")
                .key("key")
                .flags(FAST)
                .summary("Counts the members.")
                .run(call -> call.reply().integer(read(call).size()));
        registry.read("ZSCORE")
                .key("key")
                .string("member")
                .flags(FAST)
                .summary("Returns a member's score.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(call -> replyScore(call, read(call)));
        registry.read("ZMSCORE")
                .key("key")
                .strings("member")
                .flags(FAST)
                .summary("Returns several members' scores.")
                .run(MemberCommands::scores);
        registry.read("ZRANK")
                .key("key")
                .string("member")
                .syntax("[WITHSCORE]")
                .flags(FAST)
                .summary("Counts the members before one.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(call -> rank(call, false));
        registry.read("ZREVRANK")
                .key("key")
                .string("member")
                .syntax("[WITHSCORE]")
                .flags(FAST)
                .summary("Counts the members after one.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(call -> rank(call, true));
    }

    private static ScoredMembers read(Call call) {
        return call.keys().readOrNew(call.args().next(), TYPE).members();
    }

    private static void scores(Call call) {
        ScoredMembers members = read(call);
        call.reply().array(call.args().remaining());
        while (call.args().hasNext()) {
            replyScore(call, members);
        }
    }

    private static void replyScore(Call call, ScoredMembers members) {
        double score = members.score(call.args().next());
        if (Double.isNaN(score)) {
            call.reply().nil();
        } else {
            call.reply().decimal(score);
        }
    }

    private static void rank(Call call, boolean fromTop) {
        Arguments args = call.args();
        if (args.remaining() > 3) {
            throw CommandException.wrongArity(args.command());
        }
        Bytes key = args.next();
        Bytes member = args.next();
        boolean withScore = args.nextIs("WITHSCORE");
        args.expectEnd();
        ScoredMembers members = call.keys().readOrNew(key, TYPE).members();
        int rank = members.rank(member);
        Reply reply = call.reply();
        int counted = fromTop ? members.size() - 1 - rank : rank;
        if (rank == ScoredMembers.ABSENT && withScore) {
            reply.nilArray();
        } else if (rank == ScoredMembers.ABSENT) {
            reply.nil();
        } else if (withScore) {
            reply.array(2);
            reply.integer(counted);
            reply.decimal(members.score(member));
        } else {
            reply.integer(counted);
        }
    }
}
