package dev.mortise.types.stream;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The {@code CLAIM} of {@code XREADGROUP}. Unlike {@code XAUTOCLAIM}, it takes the longest idle entries first, keeps the
 * records of entries that are gone, and treats a released entry as delivered at time 0.
 */
final class IdleClaim {
    /** An entry with its idle time and delivery count from before this delivery. */
    record Delivery(StreamEntry entry, long idleMillis, long earlierDeliveries) {
        static Delivery first(StreamEntry entry) {
            return new Delivery(entry, 0, 0);
        }

        void reply(Reply reply) {
            reply.array(4);
            entry.replyParts(reply);
            reply.integer(idleMillis);
            reply.integer(earlierDeliveries);
        }
    }

    private IdleClaim() {}

    static List<Delivery> take(ConsumerVisit visit, long minIdle, long count) {
        List<Pending> due = claimable(visit)
                .takeWhile(record -> idleTime(visit, record) >= minIdle)
                .limit(count)
                .toList();
        List<Delivery> taken = new ArrayList<>();
        for (Pending record : due) {
            StreamEntry entry = requireNonNull(visit.stream.entries.find(record.id()));
            taken.add(new Delivery(entry, idleTime(visit, record), record.deliveryCount()));
            visit.take(record.id(), visit.now, Pending.countAfterDelivery(record.deliveryCount()));
        }
        return taken;
    }

    /** When the next entry will have idled for long enough, if one ever will. */
    static OptionalLong nextDue(ConsumerVisit visit, long minIdle) {
        return claimable(visit)
                .limit(1)
                .mapToLong(record -> Math.max(0, record.deliveryTime()) + minIdle)
                .filter(time -> time >= 0) // It has not overflowed.
                .findFirst();
    }

    private static Stream<Pending> claimable(ConsumerVisit visit) {
        return visit.longestIdleFirst().filter(record -> visit.stream.entries.find(record.id()) != null);
    }

    private static long idleTime(ConsumerVisit visit, Pending record) {
        return Math.max(0, visit.now - Math.max(0, record.deliveryTime()));
    }
}
