package dev.mortise.types.geo;

import dev.mortise.api.Arguments;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A position in degrees, on Redis's sphere. */
public record Point(double longitude, double latitude) {
    public static final double MAX_LONGITUDE = 180;
    /** Where the Mercator projection ends. */
    public static final double MAX_LATITUDE = 85.05112878;

    static final double EARTH_RADIUS_METERS = 6372797.560856;
    static final double RADIANS_PER_DEGREE = Math.PI / 180;

    /** Reads a longitude and a latitude, or ends the command with Redis's error. */
    public static Point read(Arguments args) {
        Point point = new Point(args.nextDouble(), args.nextDouble());
        if (Math.abs(point.longitude) > MAX_LONGITUDE || Math.abs(point.latitude) > MAX_LATITUDE) {
            throw new CommandException(
                    "ERR invalid longitude,latitude pair " + print(point.longitude) + "," + print(point.latitude));
        }
        return point;
    }

    private static String print(double degrees) {
        return Double.isInfinite(degrees)
                ? Numbers.print(degrees)
                : new BigDecimal(degrees).setScale(6, RoundingMode.HALF_EVEN).toPlainString();
    }

    public double metersTo(Point other) {
        return metersTo(other, cosLatitude());
    }

    /** By the haversine formula, with the roundings of Redis. */
    double metersTo(Point other, double ownCosLatitude) {
        double latitudeGap = other.latitude * RADIANS_PER_DEGREE - latitude * RADIANS_PER_DEGREE;
        double across = Math.sin((other.longitude * RADIANS_PER_DEGREE - longitude * RADIANS_PER_DEGREE) / 2);
        if (across == 0) {
            return EARTH_RADIUS_METERS * Math.abs(latitudeGap);
        }
        double along = Math.sin(latitudeGap / 2);
        double haversine = along * along + ownCosLatitude * other.cosLatitude() * across * across;
        return 2 * EARTH_RADIUS_METERS * arcSine(Math.min(1, Math.sqrt(haversine)));
    }

    /** Up to some 50 km the series is as exact as {@link Math#asin}, and needs no division. */
    private static double arcSine(double x) {
        double square = x * x;
        return x < 0x1p-8 ? x + x * square * (1.0 / 6 + square * (3.0 / 40 + square * (15.0 / 336))) : Math.asin(x);
    }

    double cosLatitude() {
        return Math.cos(latitude * RADIANS_PER_DEGREE);
    }
}
