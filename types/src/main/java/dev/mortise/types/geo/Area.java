package dev.mortise.types.geo;

import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Where a search looks. Distances in its results are measured from the centre. */
sealed interface Area {
    Point center();

    /** No position in it is farther from the centre than this. */
    double reachMeters();

    /** A few cells that together hold all of it. */
    default List<Cell> cover(double cosLatitude) {
        double angle = reachMeters() / Point.EARTH_RADIUS_METERS;
        double height = angle / Point.RADIANS_PER_DEGREE;
        // No way within reach leads to a latitude whose cosine is less than this divisor.
        double width = height / Math.max(0, cosLatitude - angle);
        Point center = center();
        return Cell.cover(
                center.longitude() - width,
                center.latitude() - height,
                center.longitude() + width,
                center.latitude() + height);
    }

    /** False only if no position in the cell is in it. The search checks the reach by itself. */
    boolean mayOverlap(Cell cell);

    /** Whether it has a position that is within reach. */
    boolean contains(Point point);

    record Circle(Point center, double reachMeters) implements Area {
        @Override
        public boolean mayOverlap(Cell cell) {
            return true;
        }

        @Override
        public boolean contains(Point point) {
            return true;
        }
    }

    /** As in Redis, the width is measured at each point's own latitude. */
    record Box(Point center, double widthMeters, double heightMeters) implements Area {
        @Override
        public double reachMeters() {
            return (widthMeters + heightMeters) / 2 * (1 + 1e-9);
        }

        @Override
        public boolean mayOverlap(Cell cell) {
            double cosine = cell.minCosLatitude();
            return Haversine.atLeast(cell.latitudeGap(center.latitude())) <= Haversine.atMost(heightMeters / 2)
                    && cosine * cosine * Haversine.atLeast(cell.longitudeGap(center.longitude()))
                            <= Haversine.atMost(widthMeters / 2);
        }

        @Override
        public boolean contains(Point point) {
            Point corner = new Point(center.longitude(), point.latitude());
            return corner.metersTo(center, 0) <= heightMeters / 2 && point.metersTo(corner) <= widthMeters / 2;
        }
    }

    /** As in Valkey, the edges are straight on a map of longitude against latitude, and do not cross the date line. */
    final class Polygon implements Area {
        private final List<Point> vertices;
        private final DoubleSummaryStatistics longitudes;
        private final DoubleSummaryStatistics latitudes;
        private final Point center;

        Polygon(List<Point> vertices) {
            this.vertices = vertices;
            longitudes = vertices.stream().mapToDouble(Point::longitude).summaryStatistics();
            latitudes = vertices.stream().mapToDouble(Point::latitude).summaryStatistics();
            center = meanDirection(vertices);
        }

        private static Point meanDirection(List<Point> points) {
            double x = 0;
            double y = 0;
            double z = 0;
            for (Point point : points) {
                x += point.cosLatitude() * Math.cos(point.longitude() * Point.RADIANS_PER_DEGREE);
                y += point.cosLatitude() * Math.sin(point.longitude() * Point.RADIANS_PER_DEGREE);
                z += Math.sin(point.latitude() * Point.RADIANS_PER_DEGREE);
            }
            return new Point(Math.toDegrees(Math.atan2(y, x)), Math.toDegrees(Math.atan2(z, Math.hypot(x, y))));
        }

        @Override
        public Point center() {
            return center;
        }

        @Override
        public double reachMeters() {
            return Double.POSITIVE_INFINITY;
        }

        @Override
        public List<Cell> cover(double cosLatitude) {
            return Cell.cover(longitudes.getMin(), latitudes.getMin(), longitudes.getMax(), latitudes.getMax());
        }

        @Override
        public boolean mayOverlap(Cell cell) {
            return cell.west() <= longitudes.getMax()
                    && cell.east() >= longitudes.getMin()
                    && cell.south() <= latitudes.getMax()
                    && cell.north() >= latitudes.getMin();
        }

        /** A ray to the east from a point inside crosses an odd number of edges. */
        @Override
        public boolean contains(Point point) {
            boolean inside = false;
            Point from = vertices.getLast();
            for (Point to : vertices) {
                if ((to.latitude() > point.latitude()) != (from.latitude() > point.latitude())) {
                    double run = (from.longitude() - to.longitude()) * (point.latitude() - to.latitude());
                    inside ^= point.longitude() < run / (from.latitude() - to.latitude()) + to.longitude();
                }
                from = to;
            }
            return inside;
        }
    }
}
