package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandBuilder;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import java.util.ArrayList;
import java.util.List;

/** Taking over pending entries. Both commands drop the records that they meet of entries that are gone. */
final class ClaimCommands {
    private static final int DEFAULT_COUNT = 100;
    private static final long MAX_COUNT = Long.MAX_VALUE / 16;
    private static final int ATTEMPTS_PER_ENTRY = 10;
    private static final String BAD_COUNT = "ERR COUNT must be > 0";

    private ClaimCommands() {}

    static void register(Registry registry) {
        declare(registry, "XCLAIM")
                .syntax("id... [IDLE ms:integer] [TIME unix-time-milliseconds:unix-time] [RETRYCOUNT count:integer]"
                        + " [FORCE] [JUSTID] [LASTID lastid]")
                .summary("Gives a consumer the named pending entries, if they have been idle for long enough.")
                .run(ClaimCommands::claim);
        declare(registry, "XAUTOCLAIM")
                .syntax("start [COUNT count:integer] [JUSTID]")
                .summary("Gives a consumer the next pending entries that have been idle for long enough.")
                .run(ClaimCommands::claimNext);
    }

    private static CommandBuilder declare(Registry registry, String name) {
        return registry.write(name)
                .key("key")
                .syntax("group consumer min-idle-time:integer")
                .flags(FAST, SHRINKS)
                .event("");
    }

    private static void claim(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Bytes group = args.next();
        Bytes consumer = args.next();
        Lookups.keyAndGroup(call, key, group, "");
        long minIdle = Math.max(0, args.nextLong("ERR Invalid min-idle-time argument for XCLAIM"));
        List<StreamId> ids = leadingIds(args);
        ClaimOptions options = new ClaimOptions(call);

        ConsumerVisit visit = new ConsumerVisit(call, key, group, consumer);
        if (options.lastId.isAfter(visit.group.lastDeliveredId)) {
            visit.group.lastDeliveredId = options.lastId;
            visit.groupMoved();
        }
        List<StreamEntry> claimed = new ArrayList<>();
        for (StreamId id : ids) {
            StreamEntry entry = visit.stream.entries.find(id);
            Pending record = visit.group.pending(id);
            if (entry == null) {
                visit.forget(id);
            } else if (record == null ? options.force : record.hasIdled(minIdle, visit.now)) {
                visit.take(
                        id, options.deliveryTime, options.deliveryCount(record == null ? 1 : record.deliveryCount()));
                claimed.add(entry);
            }
        }
        options.restoreTimes(visit);
        visit.finish();
        replyClaimed(call.reply(), claimed, options.justIds);
    }

    private static List<StreamId> leadingIds(Arguments args) {
        List<StreamId> ids = new ArrayList<>();
        while (args.hasNext()) {
            StreamId id = Ids.exactOrNull(args.peek(0));
            if (id == null) {
                break;
            }
            ids.add(id);
            args.next();
        }
        return ids;
    }

    private static void claimNext(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        Bytes group = args.next();
        Bytes consumer = args.next();
        long minIdle = Math.max(0, args.nextLong("ERR Invalid min-idle-time argument for XAUTOCLAIM"));
        StreamId start = Ids.start(args.next());
        long count = DEFAULT_COUNT;
        boolean justIds = false;
        while (args.hasNext()) {
            if (args.nextIs("COUNT")) {
                count = args.nextAtLeast(1, BAD_COUNT);
                if (count > MAX_COUNT) {
                    throw new CommandException(BAD_COUNT);
                }
            } else if (args.nextIs("JUSTID")) {
                justIds = true;
            } else {
                throw CommandException.syntax();
            }
        }
        Lookups.keyAndGroup(call, key, group, "");
        sweep(new ConsumerVisit(call, key, group, consumer), start, count, minIdle, justIds, call.reply());
    }

    private static void sweep(
            ConsumerVisit visit, StreamId start, long count, long minIdle, boolean justIds, Reply reply) {
        List<StreamEntry> claimed = new ArrayList<>();
        List<StreamEntry> gone = new ArrayList<>();
        Pending record = visit.group.nextPending(start);
        for (long left = count * ATTEMPTS_PER_ENTRY;
                record != null && left > 0 && claimed.size() + gone.size() < count;
                left--) {
            StreamId id = record.id();
            StreamEntry entry = visit.stream.entries.find(id);
            if (entry == null) {
                visit.forget(id);
                gone.add(StreamEntry.gone(id));
            } else if (record.hasIdled(minIdle, visit.now)) {
                visit.take(
                        id,
                        visit.now,
                        justIds ? record.deliveryCount() : Pending.countAfterDelivery(record.deliveryCount()));
                claimed.add(entry);
            }
            record = id.isMax() ? null : visit.group.nextPending(id.next());
        }
        visit.finish();
        reply.array(3);
        reply.bulk((record == null ? StreamId.MIN : record.id()).text());
        replyClaimed(reply, claimed, justIds);
        replyClaimed(reply, gone, true);
    }

    private static void replyClaimed(Reply reply, List<StreamEntry> entries, boolean justIds) {
        if (justIds) {
            reply.array(entries.size());
            entries.forEach(entry -> reply.bulk(entry.id().text()));
        } else {
            StreamEntry.replyAll(reply, entries);
        }
    }
}
