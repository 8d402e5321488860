package dev.mortise.types.geo;

import dev.mortise.api.Bytes;
import dev.mortise.structures.ScoreCursor;
import dev.mortise.structures.ScoredMembers;
import java.awt.geom.Path2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Searches by looking at every member. It shares no arithmetic with the real search: scores are decoded bit by bit,
 * distances are angles between vectors, and the JDK decides what is in a polygon.
 */
final class BruteForce {
    private static final double EARTH_RADIUS_METERS = 6372797.560856;

    private record Vector(double x, double y, double z) {
        static Vector of(Point point) {
            double longitude = Math.toRadians(point.longitude());
            double latitude = Math.toRadians(point.latitude());
            return new Vector(
                    Math.cos(latitude) * Math.cos(longitude),
                    Math.cos(latitude) * Math.sin(longitude),
                    Math.sin(latitude));
        }

        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        double metersTo(Vector other) {
            Vector cross = new Vector(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
            return EARTH_RADIUS_METERS * Math.atan2(Math.sqrt(cross.dot(cross)), dot(other));
        }
    }

    private record Place(Bytes member, Point point, Vector vector) {}

    private final List<Place> places = new ArrayList<>();

    BruteForce(ScoredMembers members) {
        for (ScoreCursor entry = members.at(0); entry.rank() < members.size(); entry.move(1)) {
            long bits = (long) entry.score();
            Point point = new Point(decode(bits >> 1, 180), decode(bits, 85.05112878));
            places.add(new Place(entry.member().copy(), point, Vector.of(point)));
        }
    }

    /** Each search returns its members with their distances. */
    Map<Bytes, Double> circle(Point center, double radius) {
        Vector from = Vector.of(center);
        return scan(from, place -> from.metersTo(place.vector) <= radius);
    }

    Map<Bytes, Double> box(Point center, double width, double height) {
        return scan(Vector.of(center), place -> {
            double north = EARTH_RADIUS_METERS * Math.toRadians(place.point.latitude() - center.latitude());
            return Math.abs(north) <= height / 2
                    && place.vector.metersTo(Vector.of(new Point(center.longitude(), place.point.latitude())))
                            <= width / 2;
        });
    }

    Map<Bytes, Double> polygon(List<Point> vertices) {
        Path2D outline = new Path2D.Double(Path2D.WIND_EVEN_ODD);
        outline.moveTo(vertices.get(0).longitude(), vertices.get(0).latitude());
        vertices.forEach(vertex -> outline.lineTo(vertex.longitude(), vertex.latitude()));
        Vector center = vertices.stream().map(Vector::of).reduce(Vector::plus).orElseThrow();
        return scan(center, place -> outline.contains(place.point.longitude(), place.point.latitude()));
    }

    private Map<Bytes, Double> scan(Vector center, Predicate<Place> inside) {
        return places.stream()
                .filter(inside)
                .collect(Collectors.toMap(Place::member, place -> center.metersTo(place.vector)));
    }

    /** The middle of the column or row that the even bits give, or the edge of the map if it lies beyond. */
    private static double decode(long bits, double max) {
        long line = 0;
        for (int bit = 0; bit <= 26; bit++) {
            line |= ((bits >> (2 * bit)) & 1) << bit;
        }
        return Math.min(max, max * ((line + 0.5) / (1 << 25) - 1));
    }
}
