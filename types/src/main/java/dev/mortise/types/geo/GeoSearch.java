package dev.mortise.types.geo;

import dev.mortise.api.Bytes;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoredMembers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * One search of a sorted set. The set's ranks make it a quadtree for free: a cell is a run of scores, and two lookups count its
 * members. Crowded cells are split, and the rest are measured member by member.
 *
 * <p>Cells are visited nearest first. So once n members are found, the reach shrinks to the farthest of them, and the search
 * ends as soon as no cell can hold a nearer one.
 */
final class GeoSearch {
    /** Measuring this many members costs about as much as splitting their cell. */
    private static final int MAX_MEMBERS_MEASURED = 160;

    enum Order {
        NONE,
        ASC,
        DESC
    }

    record Hit(Bytes member, double score, double meters) {}

    /** A cell, with a lower bound on the haversine of its distance. */
    private record Pending(Cell cell, double cosines, double bound) implements Comparable<Pending> {
        @Override
        public int compareTo(Pending other) {
            return Double.compare(bound, other.bound);
        }
    }

    private static final Comparator<Hit> NEAREST_FIRST = (left, right) -> Double.compare(left.meters, right.meters);
    private static final Comparator<Hit> FARTHEST_FIRST = (left, right) -> Double.compare(right.meters, left.meters);

    private final ScoredMembers members;
    private final Area area;
    private final Point center;
    private final double cosLatitude;
    private final Order order;
    private final long limit;
    private final PriorityQueue<Pending> cells = new PriorityQueue<>();
    private final List<Hit> hits = new ArrayList<>();
    /** Takes over from {@link #hits} once there are enough, with the first to give way on top. */
    private @Nullable PriorityQueue<Hit> best;

    private double reachMeters;
    private double reachBound;
    /** How many members have been looked at. */
    private long measured;

    /** With {@link Order#NONE}, any {@code limit} members will do. */
    GeoSearch(ScoredMembers members, Area area, Order order, long limit) {
        this.members = members;
        this.area = area;
        this.center = area.center();
        this.cosLatitude = center.cosLatitude();
        this.order = order;
        this.limit = limit;
        setReach(area.reachMeters());
    }

    static void sort(List<Hit> hits, Order order) {
        if (order != Order.NONE) {
            hits.sort(order == Order.ASC ? NEAREST_FIRST : FARTHEST_FIRST);
        }
    }

    /** Returns the hits. Unless an order was asked for, they come as in Redis: the centre's cell first, each cell by score. */
    List<Hit> run() {
        area.cover(cosLatitude).forEach(this::offer);
        for (Pending next = cells.poll(); next != null && next.bound <= reachBound; next = cells.poll()) {
            if (next.cell.holdsTheMap() || !tryToMeasure(next)) {
                for (int index = 0; index < 4; index++) {
                    offer(next.cell.quarter(index));
                }
            }
        }
        return best == null ? hits : new ArrayList<>(best);
    }

    long measured() {
        return measured;
    }

    private void offer(Cell cell) {
        double bound = Haversine.atLeast(cell.latitudeGap(center.latitude()));
        if (bound > reachBound || cell.isOffTheMap()) {
            return;
        }
        double angle = reachMeters / Point.EARTH_RADIUS_METERS;
        // Only positions within reach matter, and a short reach bounds their cosine without computing one.
        double minCosine = angle < Haversine.SMALL_ANGLE ? cosLatitude - angle : cell.minCosLatitude();
        bound += cosLatitude * minCosine * Haversine.atLeast(cell.longitudeGap(center.longitude()));
        if (bound <= reachBound && area.mayOverlap(cell)) {
            cells.add(new Pending(cell, cosLatitude * minCosine, bound));
        }
    }

    /** Returns false if the cell is too crowded. */
    private boolean tryToMeasure(Pending pending) {
        int from = members.countBelow(pending.cell.firstScore());
        int to = members.countBelow(pending.cell.endScore());
        if (to - from > crowd() && pending.cell.canSplit()) {
            return false;
        }
        if (from < to) {
            for (ScoreCursor entry = members.at(from, to - from); entry.rank() < to && reachBound >= 0; entry.move(1)) {
                measure(entry, pending.cosines);
            }
        }
        return true;
    }

    /** When few members are wanted the reach soon shrinks and spares most quarters, so splitting pays earlier. */
    private long crowd() {
        return Math.min(MAX_MEMBERS_MEASURED, 32 + 3 * Math.min(limit, MAX_MEMBERS_MEASURED));
    }

    private void measure(ScoreCursor entry, double cosines) {
        measured++;
        Point point = Geohash.point(entry.score());
        double bound = Haversine.atLeast(point.latitude() - center.latitude())
                + cosines * Haversine.atLeast(Haversine.longitudeGap(point.longitude(), center.longitude()));
        if (bound <= reachBound && area.contains(point)) {
            double meters = center.metersTo(point, cosLatitude);
            if (meters <= reachMeters) {
                add(new Hit(entry.member(), entry.score(), meters));
            }
        }
    }

    private void add(Hit hit) {
        if (best != null) {
            best.add(hit);
            best.remove();
        } else if (hits.add(hit) && hits.size() == limit) {
            if (order == Order.NONE) {
                reachBound = -1;
                return;
            }
            best = new PriorityQueue<>(hits.size() + 1, order == Order.ASC ? FARTHEST_FIRST : NEAREST_FIRST);
            best.addAll(hits);
        }
        if (best != null && order == Order.ASC) {
            setReach(best.element().meters);
        }
    }

    private void setReach(double meters) {
        reachMeters = meters;
        reachBound = Haversine.atMost(meters);
    }
}
