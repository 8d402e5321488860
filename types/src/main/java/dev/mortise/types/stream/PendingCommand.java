package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;

/** {@code XPENDING}. */
final class PendingCommand {
    private PendingCommand() {}

    static void register(Registry registry) {
        registry.read("XPENDING")
                .key("key")
                .syntax("group [[IDLE min-idle-time:integer] start end count:integer [consumer]]")
                .summary("Sums up a group's pending entries, or lists them.")
                .run(PendingCommand::run);
    }

    private static void run(Call call) {
        Bytes key = call.args().next();
        Bytes group = call.args().next();
        if (call.args().hasNext()) {
            list(call, key, group);
        } else {
            sumUp(call.reply(), Lookups.keyAndGroup(call, key, group, ""));
        }
    }

    private static void sumUp(Reply reply, ConsumerGroup group) {
        Pending first = group.nextPending(StreamId.MIN);
        reply.array(4);
        reply.integer(group.pendingCount());
        if (first == null) {
            reply.nil();
            reply.nil();
            reply.nilArray();
            return;
        }
        reply.bulk(first.id().text());
        reply.bulk(group.lastPendingId().text());
        reply.beginArray();
        for (GroupConsumer consumer : group.consumers()) {
            if (consumer.pendingIds.size() > 0) {
                reply.array(2);
                reply.bulk(consumer.name);
                reply.bulk(Bytes.of(consumer.pendingIds.size()));
            }
        }
        reply.endArray();
    }

    private static void list(Call call, Bytes key, Bytes groupName) {
        Arguments args = call.args();
        if (args.remaining() < 3 || args.remaining() > 6) {
            throw CommandException.syntax();
        }
        long minIdle = args.nextIs("IDLE") ? args.nextLong() : 0;
        Bytes from = args.next();
        Bytes to = args.next();
        long count = Math.max(0, args.nextLong());
        StreamId start = Ids.start(from);
        StreamId end = Ids.end(to);
        ConsumerGroup group = Lookups.keyAndGroup(call, key, groupName, "");
        GroupConsumer owner = args.hasNext() ? group.consumer(args.peek(0)) : null;
        long now = call.now();
        Reply reply = call.reply();
        reply.beginArray();
        group.pendingFrom(start, owner)
                .takeWhile(record -> !record.id().isAfter(end))
                .filter(record -> record.hasIdled(minIdle, now))
                .limit(args.hasNext() && owner == null ? 0 : count)
                .forEach(record -> {
                    reply.array(4);
                    reply.bulk(record.id().text());
                    reply.bulk(record.ownerName());
                    reply.integer(record.idleTime(now));
                    reply.integer(record.deliveryCount());
                });
        reply.endArray();
    }
}
