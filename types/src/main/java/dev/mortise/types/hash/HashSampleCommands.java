package dev.mortise.types.hash;

import static dev.mortise.types.hash.HashModule.read;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.ScanOptions;
import dev.mortise.structures.BytesMap;
import dev.mortise.types.collection.Picks;
import java.util.ArrayList;
import java.util.List;

/** Fields in no particular order: at random, or a few at a time. */
final class HashSampleCommands {
    private HashSampleCommands() {}

    static void register(Registry registry) {
        registry.read("HRANDFIELD")
                .key("key")
                .syntax("[count:integer [WITHVALUES]]")
                .summary("Returns fields at random.")
                .run(HashSampleCommands::random);
        registry.read("HSCAN")
                .key("key")
                .syntax(ScanOptions.SYNTAX + " [NOVALUES]")
                .summary("Lists fields and values, a few at each call.")
                .run(HashSampleCommands::scan);
    }

    private static void random(Call call) {
        Bytes key = call.args().next();
        if (!call.args().hasNext()) {
            Picks.replyWithOne(call, read(call, key).fields());
            return;
        }
        Picks picks = Picks.read(call.args(), "WITHVALUES");
        BytesMap fields = read(call, key).fields();
        int count = picks.countAmong(fields.size());
        Reply reply = call.reply();
        boolean asPairs = picks.withValues() && reply.protocol() == 3;
        reply.array(picks.withValues() && !asPairs ? Math.multiplyExact(2, count) : count);
        fields.sample(call.random(), count, picks.areDistinct(), position -> {
            if (asPairs) {
                reply.array(2);
            }
            reply.bulk(fields.keyAt(position));
            if (picks.withValues()) {
                reply.bulk(fields.valueAt(position));
            }
        });
    }

    private static void scan(Call call) {
        Bytes key = call.args().next();
        long cursor = ScanOptions.readCursor(call.args());
        BytesMap fields = read(call, key).fields();
        List<Bytes> found = new ArrayList<>();
        long next = 0;
        if (fields.size() > 0) {
            boolean[] withValues = {true};
            ScanOptions options = ScanOptions.read(cursor, call.args(), () -> {
                boolean noValues = call.args().nextIs("NOVALUES");
                withValues[0] &= !noValues;
                return noValues;
            });
            next = fields.scan(cursor, options.count(), position -> {
                if (options.matches(fields.keyAt(position))) {
                    found.add(fields.keyAt(position));
                    if (withValues[0]) {
                        found.add(fields.valueAt(position));
                    }
                }
            });
        }
        ScanOptions.reply(call.reply(), next, found);
    }
}
