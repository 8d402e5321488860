package dev.mortise.types.geo;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A square of the geohash grid, {@code 2^sizeBits} lines wide. Its positions are one run of scores.
 *
 * @param column of its south-west corner, as is {@code row}
 */
record Cell(long column, long row, int sizeBits) {
    private static final int MIN_SIZE_BITS = 1;

    /** Twice as wide as the map, to take in the positions on its east and north edges. */
    static final Cell WORLD = new Cell(0, 0, Geohash.GRID_BITS + 1);

    /** Up to four cells that hold a rectangle of degrees. One that reaches the date line takes the whole world. */
    static List<Cell> cover(double west, double south, double east, double north) {
        if (west <= -Point.MAX_LONGITUDE || east >= Point.MAX_LONGITUDE) {
            return List.of(WORLD);
        }
        long firstColumn = Geohash.line(west, Point.MAX_LONGITUDE);
        long lastColumn = Geohash.line(east, Point.MAX_LONGITUDE);
        long firstRow = Geohash.line(Geohash.clamp(south, Point.MAX_LATITUDE), Point.MAX_LATITUDE);
        // The positions on the north edge have a row of their own.
        long lastRow = Geohash.line(Geohash.clamp(north, Point.MAX_LATITUDE), Point.MAX_LATITUDE);
        long span = Math.max(lastColumn - firstColumn, lastRow - firstRow);
        int bits = Math.max(MIN_SIZE_BITS, Long.SIZE - Long.numberOfLeadingZeros(span));
        List<Cell> cells = new ArrayList<>(4);
        for (long column = firstColumn >> bits; column <= lastColumn >> bits; column++) {
            for (long row = firstRow >> bits; row <= lastRow >> bits; row++) {
                cells.add(new Cell(column << bits, row << bits, bits));
            }
        }
        return Collections.unmodifiableList(cells);
    }

    boolean holdsTheMap() {
        return sizeBits >= Geohash.GRID_BITS;
    }

    /** The scores on the east edge pass 2^53, where a double cannot tell the smallest cells apart. */
    boolean canSplit() {
        return sizeBits > MIN_SIZE_BITS;
    }

    /** One of the four quarters. */
    Cell quarter(int index) {
        int bits = sizeBits - 1;
        return new Cell(column + ((long) (index >> 1) << bits), row + ((long) (index & 1) << bits), bits);
    }

    /** Whether it lies beyond the column or row of the map's east and north edges. */
    boolean isOffTheMap() {
        return Math.max(column, row) > 1L << Geohash.GRID_BITS;
    }

    double firstScore() {
        return (double) Geohash.interleave(column, row);
    }

    double endScore() {
        return (double) (Geohash.interleave(column, row) + (1L << (2 * sizeBits)));
    }

    double west() {
        return border(column, Point.MAX_LONGITUDE);
    }

    double east() {
        return border(column + (1L << sizeBits), Point.MAX_LONGITUDE);
    }

    double south() {
        return border(row, Point.MAX_LATITUDE);
    }

    double north() {
        return border(row + (1L << sizeBits), Point.MAX_LATITUDE);
    }

    private static double border(long line, double max) {
        return Geohash.clamp(Geohash.edge(line, max), max);
    }

    /** The least cosine of a latitude in it. */
    double minCosLatitude() {
        return Math.cos(Math.max(Math.abs(south()), Math.abs(north())) * Point.RADIANS_PER_DEGREE);
    }

    /** The degrees from a latitude to the nearest one in the cell. */
    double latitudeGap(double latitude) {
        return Math.max(0, Math.max(south() - latitude, latitude - north()));
    }

    /** The degrees from a longitude to the nearest one in the cell, either way round the Earth. */
    double longitudeGap(double longitude) {
        return longitude >= west() && longitude <= east()
                ? 0
                : Math.min(Haversine.longitudeGap(longitude, west()), Haversine.longitudeGap(longitude, east()));
    }
}
