package dev.mortise.examples.fleet;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The cars inside a cube, which is cut into eight once it is crowded. No cube in the tree is empty, unless it is the root. */
final class Octree {
    private static final int CROWDED = 32;

    /** Less than a metre. Cars in one spot stay together however many they are. */
    private static final double MIN_HALF_SIDE = 1e-7;

    record Match(Car car, double squaredDistance) {}

    private record Candidate(Octree cube, double squaredDistance) {}

    private static final Comparator<Match> NEAREST_FIRST =
            Comparator.comparingDouble(Match::squaredDistance).thenComparing(match -> match.car.id());

    private final Position centre;
    private final double halfSide;
    private final List<Car> cars = new ArrayList<>(0);
    private @Nullable Octree[] parts = {};
    private int size;

    /** Has the bits of all its cars' signatures, and perhaps of some that have left. */
    private long signature;

    Octree() {
        this(new Position(0, 0, 0), 1);
    }

    private Octree(Position centre, double halfSide) {
        this.centre = centre;
        this.halfSide = halfSide;
    }

    void add(Car car) {
        size++;
        signature |= car.signature();
        if (parts.length > 0) {
            partFor(car).add(car);
            return;
        }
        cars.add(car);
        if (size > CROWDED && halfSide > MIN_HALF_SIDE) {
            parts = new Octree[8];
            cars.forEach(moved -> partFor(moved).add(moved));
            cars.clear();
        }
    }

    void remove(Car car) {
        size--;
        if (parts.length == 0) {
            cars.removeIf(other -> other.id().equals(car.id()));
            signature = cars.stream().mapToLong(Car::signature).reduce(0, (first, second) -> first | second);
            return;
        }
        Octree part = partFor(car);
        part.remove(car);
        if (part.size == 0) {
            parts[indexOf(car.position())] = null;
        }
    }

    private int indexOf(Position position) {
        return (position.x() < centre.x() ? 0 : 1)
                + (position.y() < centre.y() ? 0 : 2)
                + (position.z() < centre.z() ? 0 : 4);
    }

    private Octree partFor(Car car) {
        int index = indexOf(car.position());
        Octree part = parts[index];
        if (part == null) {
            double half = halfSide / 2;
            part = new Octree(
                    new Position(
                            centre.x() + ((index & 1) == 0 ? -half : half),
                            centre.y() + ((index & 2) == 0 ? -half : half),
                            centre.z() + ((index & 4) == 0 ? -half : half)),
                    half);
            parts[index] = part;
        }
        return part;
    }

    /** Visits cubes nearest first, until none can hold a better match than those found. */
    List<Match> nearest(Position from, int count, Map<Bytes, Bytes> filter) {
        long wanted = Car.signatureOf(filter);
        PriorityQueue<Match> best = new PriorityQueue<>(NEAREST_FIRST.reversed());
        PriorityQueue<Candidate> open = new PriorityQueue<>(Comparator.comparingDouble(Candidate::squaredDistance));
        double reach = Double.POSITIVE_INFINITY;
        for (Candidate next = new Candidate(this, 0);
                next != null && next.squaredDistance <= reach;
                next = open.poll()) {
            for (Octree part : next.cube.parts) {
                if (part != null && (part.signature & wanted) == wanted) {
                    open.add(new Candidate(part, from.squaredDistance(part.centre, part.halfSide)));
                }
            }
            for (Car car : next.cube.cars) {
                double distance =
                        (car.signature() & wanted) == wanted ? from.squaredDistance(car.position(), 0) : Double.NaN;
                if (distance <= reach && car.attributes().entrySet().containsAll(filter.entrySet())) {
                    best.add(new Match(car, distance));
                    if (best.size() > count) {
                        best.remove();
                    }
                    reach = best.size() == count ? best.element().squaredDistance : reach;
                }
            }
        }
        return best.stream().sorted(NEAREST_FIRST).toList();
    }
}
