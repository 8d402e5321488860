package dev.mortise.types.geo;

/**
 * Cheap bounds on distances, which let a search skip cells and points without measuring them. They are in terms of the
 * haversine of the angle at the Earth's centre, which grows with the distance:
 *
 * <pre>hav(angle) = hav(latitude gap) + cos(latitude 1) cos(latitude 2) hav(longitude gap)</pre>
 */
final class Haversine {
    /** In radians; about 13 km. Below it, a straight line is a close enough bound on a sine or a cosine. */
    static final double SMALL_ANGLE = 0.002;

    private Haversine() {}

    /** No more than the haversine of up to 180 degrees, and very near it for a few. */
    static double atLeast(double degrees) {
        double half = degrees * (Point.RADIANS_PER_DEGREE / 2);
        double sine = half - half * half * half * (1.0 / 6);
        return sine * sine;
    }

    /** No less than the haversine of a distance, with room for rounding. */
    static double atMost(double meters) {
        double half = (meters + 1e-6) / (2 * Point.EARTH_RADIUS_METERS);
        double sine = half < SMALL_ANGLE ? half : Math.sin(Math.min(Math.PI / 2, half));
        return sine * sine * (1 + 1e-9);
    }

    static double longitudeGap(double first, double second) {
        double gap = Math.abs(first - second);
        return gap > 180 ? 360 - gap : gap;
    }
}
