package dev.mortise.types.geo;

import java.util.random.RandomGenerator;

/** Ways to place points where a search is most likely to miss one. */
enum Scatter {
    /** Crowds from a metre to a hundred kilometres across, in which many share a position. */
    CLUSTERED {
        @Override
        Point next(RandomGenerator random) {
            int cluster = random.nextInt(6);
            double spread = Math.pow(10, -cluster);
            return onMap(
                    55 * cluster - 140 + spread * random.nextGaussian(),
                    60 - 24 * cluster + spread * random.nextGaussian());
        }
    },
    /** Up to the top and bottom edges of the map, where the shortest way may cross the pole. */
    POLAR {
        @Override
        Point next(RandomGenerator random) {
            double latitude = 85.2 - random.nextExponential();
            return onMap(random.nextDouble(-180, 180), random.nextBoolean() ? latitude : -latitude);
        }
    },
    DATE_LINE {
        @Override
        Point next(RandomGenerator random) {
            double longitude = 180 - (random.nextInt(10) == 0 ? 0 : anyScale(random, 1e-6, 3));
            return onMap(
                    random.nextBoolean() ? longitude : -longitude,
                    42.6 * random.nextInt(-2, 3) + 0.1 * random.nextGaussian());
        }
    },
    /** On and just beside the corners of cells of every size. */
    CELL_BORDERS {
        @Override
        Point next(RandomGenerator random) {
            int cells = 1 << random.nextInt(1, random.nextBoolean() ? 3 : 27);
            return onMap(
                    Point.MAX_LONGITUDE * nearBorder(random, cells), Point.MAX_LATITUDE * nearBorder(random, cells));
        }
    };

    abstract Point next(RandomGenerator random);

    /** Every order of magnitude between the two is as likely. */
    static double anyScale(RandomGenerator random, double least, double most) {
        return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
    }

    static Point onMap(double longitude, double latitude) {
        return new Point(
                Math.max(-Point.MAX_LONGITUDE, Math.min(Point.MAX_LONGITUDE, longitude)),
                Math.max(-Point.MAX_LATITUDE, Math.min(Point.MAX_LATITUDE, latitude)));
    }

    /** On an axis from -1 to 1. */
    private static double nearBorder(RandomGenerator random, int cells) {
        return 2.0 * random.nextInt(cells + 1) / cells - 1 + random.nextInt(-2, 3) * 0x1p-25;
    }
}
