package dev.mortise.types.zset;

import static dev.mortise.types.zset.SortedSetModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Numbers;
import dev.mortise.api.Registry;
import dev.mortise.api.ScanOptions;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoredMembers;
import dev.mortise.types.collection.Picks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Members in no particular order: at random, or a few at a time. */
final class SampleCommands {

    private SampleCommands() {}

    static void register(Registry registry) {
        registry.read("ZRANDMEMBER")
                .key("key")
                .syntax("[count:integer [WITHSCORES]]")
                .summary("Returns members at random.")
                .run(SampleCommands::random);
        registry.read("ZSCAN")
                .key("key")
                .syntax(ScanOptions.SYNTAX + " [NOSCORES]")
                .summary("Lists members and scores, a few at each call.")
                .run(SampleCommands::scan);
    }

    private static void random(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        if (!args.hasNext()) {
            ZSet set = call.keys().read(key, TYPE);
            call.reply()
                    .bulk(
                            set == null
                                    ? null
                                    : set.members()
                                            .at(call.random().nextInt(set.size()))
                                            .member());
            return;
        }
        Picks picks = Picks.read(args, "WITHSCORES");
        ScoredMembers members = call.keys().readOrNew(key, TYPE).members();
        int count = picks.countAmong(members.size());
        EntryReply reply = EntryReply.start(call.reply(), count, picks.withValues());
        // A shuffle of the ranks that stores only the places which it has changed.
        Map<Integer, Integer> swapped = new HashMap<>();
        for (int i = 0; i < count; i++) {
            int place = call.random().nextInt(picks.areDistinct() ? i : 0, members.size());
            ScoreCursor entry = members.at(swapped.getOrDefault(place, place));
            reply.accept(entry.member(), entry.score());
            if (picks.areDistinct()) {
                swapped.put(place, swapped.getOrDefault(i, i));
            }
        }
    }

    private static void scan(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        long cursor = ScanOptions.readCursor(args);
        ZSet set = call.keys().read(key, TYPE);
        List<Bytes> found = new ArrayList<>();
        long next = 0;
        if (set != null) {
            boolean[] withoutScores = {false};
            ScanOptions options = ScanOptions.read(cursor, args, () -> {
                boolean isGiven = args.nextIs("NOSCORES");
                withoutScores[0] |= isGiven;
                return isGiven;
            });
            next = set.members().scan(cursor, options.count(), (member, score) -> {
                if (options.matches(member)) {
                    found.add(member);
                    if (!withoutScores[0]) {
                        byte[] digits = new byte[Numbers.MAX_DOUBLE_LENGTH];
                        found.add(Bytes.wrap(digits, 0, Numbers.print(score, digits, 0)));
                    }
                }
            });
        }
        ScanOptions.reply(call.reply(), next, found);
    }
}
