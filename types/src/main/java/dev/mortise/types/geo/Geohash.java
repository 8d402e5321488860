package dev.mortise.types.geo;

/** Redis's scores for positions: the 26-bit column and row in a grid over the map, with their bits interleaved. */
public final class Geohash {
    static final int GRID_BITS = 26;

    private static final double GRID_SIZE = 1 << GRID_BITS;
    private static final String BASE_32 = "0123456789bcdefghjkmnpqrstuvwxyz";

    private Geohash() {}

    public static double score(Point point) {
        return (double) encode(point, Point.MAX_LATITUDE);
    }

    /** The centre of a score's square, which is within 0.6 m of the position that was stored. */
    public static Point point(double score) {
        long column = evenBits((long) score >>> 1);
        long row = evenBits((long) score);
        return new Point(
                clamp(
                        (edge(column, Point.MAX_LONGITUDE) + edge(column + 1, Point.MAX_LONGITUDE)) / 2,
                        Point.MAX_LONGITUDE),
                clamp((edge(row, Point.MAX_LATITUDE) + edge(row + 1, Point.MAX_LATITUDE)) / 2, Point.MAX_LATITUDE));
    }

    /** The standard geohash, whose map reaches the poles. Its last letter is always 0, as in Redis. */
    static String text(Point point) {
        long bits = encode(point, 90);
        StringBuilder text = new StringBuilder();
        for (int shift = 2 * GRID_BITS - 5; shift >= 0; shift -= 5) {
            text.append(BASE_32.charAt((int) (bits >>> shift) & 31));
        }
        return text.append('0').toString();
    }

    /** The east and north edges of the map fall just outside the grid, in column or row 2^26. */
    private static long encode(Point point, double maxLatitude) {
        return interleave(line(point.longitude(), Point.MAX_LONGITUDE), line(point.latitude(), maxLatitude));
    }

    /** The column or row of a longitude or latitude. */
    static long line(double degrees, double max) {
        return (long) ((degrees + max) / (2 * max) * GRID_SIZE);
    }

    /** Where a column or row starts, on an axis from {@code -max} to {@code max}. */
    static double edge(long line, double max) {
        return -max + (double) line / GRID_SIZE * (2 * max);
    }

    static double clamp(double degrees, double max) {
        return degrees > max ? max : degrees < -max ? -max : degrees;
    }

    static long interleave(long column, long row) {
        return spread(column) << 1 | spread(row);
    }

    private static long spread(long line) {
        long bits = (line | line << 16) & 0x0000FFFF0000FFFFL;
        bits = (bits | bits << 8) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FL;
        bits = (bits | bits << 2) & 0x3333333333333333L;
        return (bits | bits << 1) & 0x5555555555555555L;
    }

    private static long evenBits(long interleaved) {
        long bits = interleaved & 0x5555555555555555L;
        bits = (bits | bits >>> 1) & 0x3333333333333333L;
        bits = (bits | bits >>> 2) & 0x0F0F0F0F0F0F0F0FL;
        bits = (bits | bits >>> 4) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits >>> 8) & 0x0000FFFF0000FFFFL;
        return (bits | bits >>> 16) & 0xFFFFFFFFL;
    }
}
