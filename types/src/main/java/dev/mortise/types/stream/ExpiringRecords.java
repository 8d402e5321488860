package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.ExpiringParts;
import dev.mortise.api.Rewriter;

/** Lets the engine remove the records of idempotent producers. No command does that, and their IDs tell a replay's result their age. */
final class ExpiringRecords implements ExpiringParts<StreamValue> {
    @Override
    public long nextDeadline(StreamValue stream) {
        return stream.producers.nextDeadline();
    }

    @Override
    public void expire(Bytes key, StreamValue stream, long now, Rewriter.Commands log) {
        stream.producers.expire(now);
    }

    @Override
    public String event() {
        return "";
    }
}
