package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** {@code XINFO}. */
final class InfoCommands {
    private static final int DEFAULT_COUNT = 10;
    private static final int COUNTER_FIELDS = 13;

    private final Reply reply;
    private final StreamValue stream;

    private InfoCommands(Call call, Bytes key) {
        reply = call.reply();
        stream = Lookups.stream(call, key);
    }

    static void register(Registry registry) {
        registry.read("XINFO STREAM")
                .key("key")
                .syntax("[FULL [COUNT count:integer]]")
                .summary("Describes a stream.")
                .run(call -> new InfoCommands(call, call.args().next()).stream(call));
        registry.read("XINFO GROUPS")
                .key("key")
                .summary("Describes a stream's groups.")
                .run(call -> new InfoCommands(call, call.args().next()).groups());
        registry.read("XINFO CONSUMERS")
                .key("key")
                .string("group")
                .summary("Describes a group's consumers.")
                .run(call -> {
                    Bytes key = call.args().next();
                    new InfoCommands(call, key).consumers(key, call.args().next(), call.now());
                });
    }

    private void stream(Call call) {
        Arguments args = call.args();
        boolean full = args.nextIs("FULL");
        long count = full && args.remaining() == 2 && args.nextIs("COUNT") ? args.nextLong() : DEFAULT_COUNT;
        if (args.hasNext()) {
            throw Lookups.subcommandSyntax(call);
        }
        reply.map(COUNTER_FIELDS + (full ? 2 : 3));
        field("length", stream.entries.length());
        field("radix-tree-keys", stream.entries.nodeCount());
        field("radix-tree-nodes", stream.entries.directoryNodeCount());
        field("last-generated-id", stream.lastId.text());
        field("max-deleted-entry-id", stream.maxDeletedId.text());
        field("entries-added", stream.entriesAdded);
        field("recorded-first-entry-id", stream.entries.firstId(Entries.FORWARD).text());
        field("idmp-duration", stream.producers.seconds);
        field("idmp-maxsize", stream.producers.maxSize);
        field("pids-tracked", stream.producers.all().size());
        field("iids-tracked", stream.producers.recordCount());
        field("iids-added", stream.producers.added);
        field("iids-duplicates", stream.producers.duplicates);
        if (full) {
            contents(count < 0 ? DEFAULT_COUNT : count == 0 ? Long.MAX_VALUE : count);
        } else {
            field("groups", stream.groups().size());
            endEntry("first-entry", Entries.FORWARD);
            endEntry("last-entry", Entries.BACKWARD);
        }
    }

    private void endEntry(String name, int step) {
        StreamEntry entry = stream.entries.first(step);
        reply.text(name);
        if (entry == null) {
            reply.nil();
        } else {
            entry.reply(reply);
        }
    }

    private void contents(long count) {
        reply.text("entries");
        StreamEntry.replyAll(reply, stream.entries.range(StreamId.MIN, StreamId.MAX, count, Entries.FORWARD));
        reply.text("groups");
        reply.array(stream.groups().size());
        for (ConsumerGroup group : stream.groups()) {
            reply.map(8);
            field("name", group.name);
            position(group);
            pending(group, null, count);
            reply.text("consumers");
            reply.array(group.consumers().size());
            for (GroupConsumer consumer : group.consumers()) {
                reply.map(5);
                field("name", consumer.name);
                field("seen-time", consumer.seenTime);
                field("active-time", consumer.activeTime);
                pending(group, consumer, count);
            }
        }
    }

    /** Two fields for one consumer, or else three for the group. */
    private void pending(ConsumerGroup group, @Nullable GroupConsumer owner, long count) {
        long total = owner == null ? group.pendingCount() : owner.pendingIds.size();
        field("pel-count", total);
        if (owner == null) {
            field("nacked-count", group.releasedCount());
        }
        reply.text("pending");
        reply.array(Math.toIntExact(Math.min(total, count)));
        group.pendingFrom(StreamId.MIN, owner).limit(count).forEach(record -> {
            reply.array(owner == null ? 4 : 3);
            reply.bulk(record.id().text());
            if (owner == null) {
                reply.bulk(record.ownerName());
            }
            reply.integer(record.deliveryTime());
            reply.integer(record.deliveryCount());
        });
    }

    private void groups() {
        reply.array(stream.groups().size());
        for (ConsumerGroup group : stream.groups()) {
            reply.map(6);
            field("name", group.name);
            field("consumers", group.consumers().size());
            field("pending", group.pendingCount());
            position(group);
        }
    }

    /** Three fields. */
    private void position(ConsumerGroup group) {
        field("last-delivered-id", group.lastDeliveredId.text());
        field(
                "entries-read",
                group.entriesRead == ConsumerGroup.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(group.entriesRead));
        field("lag", new Progress(stream).lag(group));
    }

    private void consumers(Bytes key, Bytes groupName, long now) {
        ConsumerGroup group = Lookups.group(stream, key, groupName);
        reply.array(group.consumers().size());
        for (GroupConsumer consumer : group.consumers()) {
            reply.map(4);
            field("name", consumer.name);
            field("pending", consumer.pendingIds.size());
            field("idle", Math.max(0, now - consumer.seenTime));
            field(
                    "inactive",
                    consumer.activeTime == GroupConsumer.NEVER ? GroupConsumer.NEVER : now - consumer.activeTime);
        }
    }

    private void field(String name, long value) {
        reply.text(name);
        reply.integer(value);
    }

    private void field(String name, Bytes value) {
        reply.text(name);
        reply.bulk(value);
    }

    private void field(String name, OptionalLong value) {
        reply.text(name);
        value.ifPresentOrElse(reply::integer, reply::nil);
    }
}
