package dev.mortise.types.hyperloglog;

/**
 * Otmar Ertl's improved estimator, which needs only the histogram of the ranks. The order of the operations decides the last
 * digit, and gives Redis's.
 */
final class Estimator {
    /** The rank of a hash that has only zeros beside its register's index. */
    static final int TOP_RANK = Long.SIZE - Registers.INDEX_BITS + 1;

    /** 1 / (2 ln 2). */
    private static final double ALPHA = 0.7213475204444817;

    private Estimator() {}

    static long estimate(int[] histogram) {
        double registers = Registers.COUNT;
        double sum = registers * tau(1 - histogram[TOP_RANK] / registers);
        for (int rank = TOP_RANK - 1; rank > 0; rank--) {
            sum = (sum + histogram[rank]) / 2;
        }
        return estimate(histogram[0], sum);
    }

    /** As from a histogram, given the registers that are zero, and the sum of 2^-rank over the others. */
    static long estimate(int zeros, double sum) {
        double registers = Registers.COUNT;
        return Math.round(ALPHA * registers * registers / (sum + registers * sigma(zeros / registers)));
    }

    /** Corrects for the share of registers that are still zero: x + x^2 + 2 x^4 + 4 x^8 and so on. */
    private static double sigma(double share) {
        if (share == 1) {
            return Double.POSITIVE_INFINITY;
        }
        double sum = share;
        for (double power = share * share, weight = 1; sum + power * weight != sum; power *= power, weight *= 2) {
            sum += power * weight;
        }
        return sum;
    }

    /** Corrects for the registers at the top rank, given the share of those below it. */
    private static double tau(double share) {
        if (share == 0 || share == 1) {
            return 0;
        }
        double sum = 1 - share;
        for (double root = Math.sqrt(share), weight = 0.5; ; root = Math.sqrt(root), weight /= 2) {
            double next = sum - (1 - root) * (1 - root) * weight;
            if (next == sum) {
                return sum / 3;
            }
            sum = next;
        }
    }
}
