package dev.mortise.types.string;

import dev.mortise.api.Arguments;
import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;

/** {@code LCS}: the longest common subsequence of two strings. */
final class LcsCommand {
    private LcsCommand() {}

    static void register(Registry registry) {
        registry.read("LCS")
                .key("key1")
                .key("key2")
                .syntax("[LEN] [IDX] [MINMATCHLEN min-match-len:integer] [WITHMATCHLEN]")
                .summary("Finds the longest common subsequence of two strings.")
                .run(LcsCommand::run);
    }

    private static void run(Call call) {
        Arguments args = call.args();
        Bytes first = string(call, args.next());
        Bytes second = string(call, args.next());
        boolean lengthOnly = false;
        boolean indexes = false;
        boolean withLengths = false;
        long minLength = 0;
        while (args.hasNext()) {
            if (args.nextIs("LEN")) {
                lengthOnly = true;
            } else if (args.nextIs("IDX")) {
                indexes = true;
            } else if (args.nextIs("WITHMATCHLEN")) {
                withLengths = true;
            } else if (args.nextIs("MINMATCHLEN")) {
                minLength = args.nextLong();
            } else {
                throw CommandException.syntax();
            }
        }
        if (lengthOnly && indexes) {
            throw new CommandException("ERR If you want both the length and indexes, please just use IDX.");
        }
        // Redis's limit, which comes from its table of four bytes a cell. Here it bounds the time.
        if ((first.length() + 1L) * (second.length() + 1L) > BulkLimit.of(call) / Integer.BYTES) {
            throw new CommandException("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
        }
        CommonSubsequence common = CommonSubsequence.of(first, second);
        if (lengthOnly) {
            call.reply().integer(common.length());
        } else if (indexes) {
            replyWithRuns(call.reply(), common, minLength, withLengths);
        } else {
            call.reply().bulk(common.bytes(first));
        }
    }

    private static Bytes string(Call call, Bytes key) {
        StringValue value = call.keys().readIfType(key, StringModule.TYPE);
        if (value == null && call.keys().exists(key)) {
            throw new CommandException("ERR The specified keys must contain string values");
        }
        return value == null ? Bytes.EMPTY : value.bytes();
    }

    private static void replyWithRuns(Reply reply, CommonSubsequence common, long minLength, boolean withLengths) {
        reply.map(2);
        reply.text("matches");
        reply.beginArray();
        for (CommonSubsequence.Run run : common.runs()) {
            if (run.length() >= minLength) {
                reply.array(withLengths ? 3 : 2);
                for (long start : new long[] {run.inFirst(), run.inSecond()}) {
                    reply.array(2);
                    reply.integer(start);
                    reply.integer(start + run.length() - 1);
                }
                if (withLengths) {
                    reply.integer(run.length());
                }
            }
        }
        reply.endArray();
        reply.text("len");
        reply.integer(common.length());
    }
}
