package dev.mortise.types.hash;

import dev.mortise.api.Bytes;
import dev.mortise.api.ExpiringParts;
import dev.mortise.api.Rewriter;
import dev.mortise.types.collection.BatchedCommand;

/** Lets the engine remove the fields whose time has come. */
final class ExpiringFields implements ExpiringParts<Hash> {
    @Override
    public long nextDeadline(Hash hash) {
        return hash.nextDeadline();
    }

    @Override
    public void expire(Bytes key, Hash hash, long now, Rewriter.Commands log) {
        int due = hash.countDue(now);
        if (due == hash.size()) {
            log.emit("DEL", key);
        } else {
            BatchedCommand delete = new BatchedCommand(log, "HDEL", key);
            hash.forEachDeadline(due, (field, deadline) -> delete.add(field));
            delete.flush();
        }
        hash.removeEarliest(due);
    }

    @Override
    public String event() {
        return "hexpired";
    }
}
