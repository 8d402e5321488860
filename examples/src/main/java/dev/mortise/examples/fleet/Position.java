package dev.mortise.examples.fleet;

/** A point in space, with the Earth's radius for a unit. */
record Position(double x, double y, double z) {
    /** The one that Redis's GEO commands use. */
    private static final double EARTH_RADIUS_METRES = 6_372_797.560856;

    static Position of(double longitude, double latitude) {
        double radius = StrictMath.cos(Math.toRadians(latitude));
        return new Position(
                radius * StrictMath.cos(Math.toRadians(longitude)),
                radius * StrictMath.sin(Math.toRadians(longitude)),
                StrictMath.sin(Math.toRadians(latitude)));
    }

    /** To the nearest point of a cube, or of a point if its half side is 0. */
    double squaredDistance(Position centre, double halfSide) {
        double dx = Math.max(0, Math.abs(x - centre.x) - halfSide);
        double dy = Math.max(0, Math.abs(y - centre.y) - halfSide);
        double dz = Math.max(0, Math.abs(z - centre.z) - halfSide);
        return dx * dx + dy * dy + dz * dz;
    }

    static double metresOnTheSurface(double squaredDistance) {
        return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(squaredDistance) / 2));
    }
}
