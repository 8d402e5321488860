package dev.mortise.types.stream;

import dev.mortise.structures.RowTree;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The IDs of a group's pending records, longest idle first. Released ones lead, and equal times keep their order of arrival.
 *
 * <p>A time and an ID together are too wide for a tree's key, so a ticket stands in for the ID, and a second tree finds it.
 * Changes are O(log n), and a copy is O(1).
 */
final class DeliveryOrder {
    private static final int HIGH = 0;
    private static final int LOW = 1;

    /** From a time and a ticket to an ID. */
    private final RowTree ids;

    /** The other way round. */
    private final RowTree places;

    private long lastTicket;

    DeliveryOrder() {
        this(new RowTree(LOW + 1), new RowTree(LOW + 1), 0);
    }

    private DeliveryOrder(RowTree ids, RowTree places, long lastTicket) {
        this.ids = ids;
        this.places = places;
        this.lastTicket = lastTicket;
    }

    DeliveryOrder copy() {
        return new DeliveryOrder(ids.copy(), places.copy(), lastTicket);
    }

    long memory() {
        return ids.memory() + places.memory();
    }

    /** Adds a record, in place of any with its ID. */
    void put(Pending record) {
        StreamId id = record.id();
        remove(id);
        long time = record.owner() == null ? 0 : Math.max(0, record.deliveryTime()) + 1;
        lastTicket++;
        fill(ids.put(time, lastTicket), id.millis(), id.sequence());
        fill(places.put(id.millis(), id.sequence()), time, lastTicket);
    }

    private static void fill(RowTree.Row row, long high, long low) {
        row.set(HIGH, high);
        row.set(LOW, low);
    }

    void remove(StreamId id) {
        RowTree.Row place = places.find(id.millis(), id.sequence());
        if (place != null) {
            ids.remove(place.get(HIGH), place.get(LOW));
            places.remove(id.millis(), id.sequence());
        }
    }

    /** The order must not change during the walk. */
    Stream<StreamId> ids() {
        return Stream.iterate(ids.ceiling(0, 0), Objects::nonNull, row -> row.neighbour(1))
                .map(row -> new StreamId(row.get(HIGH), row.get(LOW)));
    }
}
