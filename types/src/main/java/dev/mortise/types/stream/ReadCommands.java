package dev.mortise.types.stream;

import static dev.mortise.api.CommandFlag.BLOCKING;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.stream.StreamModule.TYPE;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Reply;
import dev.mortise.api.Wait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Following streams, alone or in a group. */
final class ReadCommands {
    private static final String OPTIONS = "[COUNT count:integer] [BLOCK milliseconds:integer]";
    private static final String STREAMS = "STREAMS key:key... id...";

    /** What {@code >} stands for. As in Redis, the greatest ID means the same. */
    private static final StreamId UNDELIVERED = StreamId.MAX;

    private record Served(Bytes key, Consumer<Reply> entries) {
        static Served plain(Bytes key, List<StreamEntry> entries) {
            return new Served(key, reply -> StreamEntry.replyAll(reply, entries));
        }

        static Served withHistory(Bytes key, List<IdleClaim.Delivery> deliveries) {
            return new Served(key, reply -> {
                reply.array(deliveries.size());
                deliveries.forEach(delivery -> delivery.reply(reply));
            });
        }
    }

    private ReadCommands() {}

    static void register(Registry registry) {
        registry.read("XREAD")
                .syntax(OPTIONS + " " + STREAMS)
                .flags(BLOCKING)
                .summary("Returns the entries after an ID in each stream, and may wait for some.")
                .run(ReadCommands::read);
        registry.write("XREADGROUP")
                .syntax("GROUP <group consumer> " + OPTIONS + " [CLAIM min-idle-time:integer] [NOACK] " + STREAMS)
                .flags(BLOCKING, SHRINKS)
                .event("")
                .summary("Gives a consumer its group's next entries, or its own pending ones, and may wait for some.")
                .run(ReadCommands::readInGroup);
    }

    private static void read(Call call) {
        ReadQuery query = new ReadQuery(call.args(), false);
        List<Served> served = new ArrayList<>();
        for (int i = 0; i < query.keys.size(); i++) {
            Bytes key = query.keys.get(i);
            StreamValue stream = call.keys().read(key, TYPE);
            StreamId after = position(query.positions.get(i), stream);
            List<StreamEntry> entries = stream == null ? List.of() : stream.entries.following(after, query.count);
            if (!entries.isEmpty()) {
                served.add(Served.plain(key, entries));
            } else if (query.positions.get(i).is("$")) {
                query.positions.set(i, after.text());
            }
        }
        if (!mustWait(query, served) || !call.block(waitFor(query).retryAs(retry(query)))) {
            reply(call.reply(), served);
        }
    }

    private static StreamId position(Bytes word, @Nullable StreamValue stream) {
        if (word.is(">")) {
            throw new CommandException(
                    "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.");
        }
        if (word.is("$")) {
            return stream == null ? StreamId.MIN : stream.lastId;
        }
        if (word.is("+")) {
            StreamEntry last = stream == null ? null : stream.entries.first(Entries.BACKWARD);
            return last == null ? StreamId.MIN : last.id().previous();
        }
        return Ids.exact(word);
    }

    private static Object[] retry(ReadQuery query) {
        List<Object> words =
                new ArrayList<>(List.of("XREAD", "COUNT", query.count, "BLOCK", query.timeoutMillis, "STREAMS"));
        words.addAll(query.keys);
        words.addAll(query.positions);
        return words.toArray();
    }

    private static void readInGroup(Call call) {
        ReadQuery query = new ReadQuery(call.args(), true);
        StreamId[] positions = new StreamId[query.keys.size()];
        for (int i = 0; i < positions.length; i++) {
            Lookups.keyAndGroup(call, query.keys.get(i), query.group, " in XREADGROUP with GROUP option");
            positions[i] = positionInGroup(query.positions.get(i));
        }
        List<Served> served = new ArrayList<>();
        Map<Bytes, ConsumerVisit> visits = new LinkedHashMap<>(); // A key may be named twice.
        for (int i = 0; i < positions.length; i++) {
            Bytes key = query.keys.get(i);
            ConsumerVisit visit =
                    visits.computeIfAbsent(key, absent -> new ConsumerVisit(call, key, query.group, query.consumer));
            boolean wantsNew = positions[i].equals(UNDELIVERED);
            if (wantsNew && query.claims()) {
                List<IdleClaim.Delivery> deliveries = claimAndDeliver(visit, query);
                if (!deliveries.isEmpty()) {
                    served.add(Served.withHistory(key, deliveries));
                }
            } else {
                List<StreamEntry> entries =
                        wantsNew ? deliver(visit, query, query.count) : deliverAgain(visit, positions[i], query.count);
                if (!wantsNew || !entries.isEmpty()) {
                    served.add(Served.plain(key, entries));
                }
            }
        }
        Wait wait = mustWait(query, served) ? waitInGroup(query, visits.values()) : null;
        visits.values().forEach(ConsumerVisit::finish);
        if (wait == null || !call.block(wait)) {
            reply(call.reply(), served);
        }
    }

    private static Wait waitInGroup(ReadQuery query, Collection<ConsumerVisit> visits) {
        Wait wait = waitFor(query).orUntilGone();
        if (!query.claims()) {
            return wait;
        }
        OptionalLong due = visits.stream()
                .flatMapToLong(visit -> IdleClaim.nextDue(visit, query.minIdleMillis).stream())
                .min();
        return due.isPresent() ? wait.orUntil(due.getAsLong()) : wait;
    }

    private static StreamId positionInGroup(Bytes word) {
        if (word.is("$") || word.is("+")) {
            throw new CommandException(
                    "ERR The " + word + " ID is meaningless in the context of XREADGROUP: you want to read the"
                            + " history of this consumer by specifying a proper ID, or use the > ID to get new messages. The "
                            + word + " ID would just return an empty result set.");
        }
        return word.is(">") ? UNDELIVERED : Ids.exact(word);
    }

    private static List<IdleClaim.Delivery> claimAndDeliver(ConsumerVisit visit, ReadQuery query) {
        List<IdleClaim.Delivery> deliveries = new ArrayList<>(IdleClaim.take(visit, query.minIdleMillis, query.count));
        long room = query.count - deliveries.size();
        if (room > 0) {
            deliver(visit, query, room).forEach(entry -> deliveries.add(IdleClaim.Delivery.first(entry)));
        }
        return deliveries;
    }

    private static List<StreamEntry> deliver(ConsumerVisit visit, ReadQuery query, long count) {
        List<StreamEntry> entries = visit.stream.entries.following(visit.group.lastDeliveredId, count);
        if (entries.isEmpty()) {
            return entries;
        }
        Progress progress = new Progress(visit.stream);
        for (StreamEntry entry : entries) {
            progress.advance(visit.group, entry.id());
            if (query.needsAcknowledgement) {
                visit.take(entry.id(), visit.now, 1);
            }
        }
        visit.groupMoved();
        return entries;
    }

    private static List<StreamEntry> deliverAgain(ConsumerVisit visit, StreamId after, long count) {
        List<StreamEntry> entries = new ArrayList<>();
        for (Pending record : visit.group
                .pendingFrom(after.next(), visit.consumer)
                .limit(count)
                .toList()) {
            StreamEntry entry = visit.stream.entries.find(record.id());
            if (entry != null) {
                visit.keep(record.id(), visit.now, Pending.countAfterDelivery(record.deliveryCount()));
            }
            entries.add(entry == null ? StreamEntry.gone(record.id()) : entry);
        }
        return entries;
    }

    private static boolean mustWait(ReadQuery query, List<Served> served) {
        return served.isEmpty() && query.timeoutMillis != ReadQuery.NO_WAIT;
    }

    private static Wait waitFor(ReadQuery query) {
        return Wait.on(TYPE, query.keys, query.timeoutMillis);
    }

    private static void reply(Reply reply, List<Served> served) {
        boolean asMap = reply.protocol() > 2;
        if (served.isEmpty()) {
            reply.nilArray();
        } else if (asMap) {
            reply.map(served.size());
        } else {
            reply.array(served.size());
        }
        for (Served stream : served) {
            if (!asMap) {
                reply.array(2);
            }
            reply.bulk(stream.key());
            stream.entries().accept(reply);
        }
    }
}
