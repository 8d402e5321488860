package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.types.stream.StreamModule.TYPE;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Registry;

/** Counting entries, and listing them by ID. */
final class RangeCommands {
    private RangeCommands() {}

    static void register(Registry registry) {
        registry.read("XLEN")
                .key("key")
                .flags(FAST)
                .summary("Counts a stream's entries.")
                .run(RangeCommands::length);
        registry.read("XRANGE")
                .key("key")
                .syntax("start end [COUNT count:integer]")
                .summary("Returns the entries between two IDs.")
                .run(call -> range(call, Entries.FORWARD));
        registry.read("XREVRANGE")
                .key("key")
                .syntax("end start [COUNT count:integer]")
                .summary("Returns the entries between two IDs, newest first.")
                .run(call -> range(call, Entries.BACKWARD));
    }

    private static void length(Call call) {
        StreamValue stream = call.keys().read(call.args().next(), TYPE);
        call.reply().integer(stream == null ? 0 : stream.entries.length());
    }

    private static void range(Call call, int step) {
        Arguments args = call.args();
        Bytes key = args.next();
        Bytes from = args.next();
        Bytes to = args.next();
        StreamId low = Ids.start(step == Entries.FORWARD ? from : to);
        StreamId high = Ids.end(step == Entries.FORWARD ? to : from);
        long count = Long.MAX_VALUE;
        while (args.nextIs("COUNT")) {
            count = args.nextLong();
        }
        args.expectEnd();
        StreamValue stream = call.keys().read(key, TYPE);
        if (stream == null) {
            call.reply().array(0);
        } else if (count <= 0) {
            call.reply().nilArray();
        } else {
            StreamEntry.replyAll(call.reply(), stream.entries.range(low, high, count, step));
        }
    }
}
