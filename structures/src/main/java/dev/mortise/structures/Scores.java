package dev.mortise.structures;

/** Compares scores without a branch, which a binary search would mispredict every other time. */
final class Scores {
    private Scores() {}

    /** All ones if {@code left < right}, and else zero. */
    static int maskIfBelow(double left, double right) {
        // Adding zero turns -0.0 into 0.0, and the NaN that equal infinities give has no sign in these bits.
        return (int) (Double.doubleToLongBits(left - right + 0.0) >> 63);
    }
}
