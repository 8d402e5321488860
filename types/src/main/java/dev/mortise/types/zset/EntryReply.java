package dev.mortise.types.zset;

import dev.mortise.api.Bytes;
import dev.mortise.api.Reply;
import java.util.function.ObjDoubleConsumer;

/** Replies with members, and their scores if asked: in RESP2 as one flat array, in RESP3 as pairs. */
final class EntryReply implements ObjDoubleConsumer<Bytes> {
    private final Reply reply;
    private final boolean withScores;
    private final boolean asPairs;

    private EntryReply(Reply reply, int count, boolean withScores, boolean asPairs) {
        this.reply = reply;
        this.withScores = withScores;
        this.asPairs = asPairs;
        reply.array(withScores && !asPairs ? Math.multiplyExact(2, count) : count);
    }

    /** Starts the array, which then takes exactly {@code count} entries. */
    static EntryReply start(Reply reply, int count, boolean withScores) {
        return new EntryReply(reply, count, withScores, withScores && reply.protocol() == 3);
    }

    /** For the replies that have their shape in either protocol. */
    static EntryReply startWithScores(Reply reply, int count, boolean asPairs) {
        return new EntryReply(reply, count, true, asPairs);
    }

    @Override
    public void accept(Bytes member, double score) {
        if (asPairs) {
            reply.array(2);
        }
        reply.bulk(member);
        if (withScores) {
            reply.decimal(score);
        }
    }
}
