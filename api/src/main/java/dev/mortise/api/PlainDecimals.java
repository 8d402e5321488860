package dev.mortise.api;

import java.util.stream.DoubleStream;

/** Exact shortcuts for the doubles that applications mostly use: plain decimals of up to 18 digits. */
final class PlainDecimals {
    private static final int MAX_DIGITS = 18;
    private static final int SIGNIFICAND_BITS = 52;
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private PlainDecimals() {}

    /** Returns the nearest double, or NaN if the text needs the general parser. */
    static double parse(Bytes text) {
        byte[] array = text.array();
        int at = text.offset();
        int end = at + text.length();
        boolean negative = at < end && array[at] == '-';
        int first = negative ? ++at : at;
        if (end - first > MAX_DIGITS + 1) {
            return Double.NaN;
        }
        long digits = 0;
        int point = -1;
        for (; at < end; at++) {
            int digit = array[at] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
            } else if (array[at] == '.' && point < 0) {
                point = at;
            } else {
                return Double.NaN;
            }
        }
        int digitCount = end - first - (point < 0 ? 0 : 1);
        if (digitCount == 0 || digitCount > MAX_DIGITS) {
            return Double.NaN;
        }
        double magnitude = point < 0 ? (double) digits : divide(digits, POWERS_OF_TEN[end - point - 1]);
        return negative ? -magnitude : magnitude;
    }

    /** The rounded quotient, or NaN if it is too near a tie to be sure. */
    private static double divide(long dividend, double divisor) {
        double rounded = (double) dividend;
        double quotient = rounded / divisor;
        if (dividend <= 1L << (SIGNIFICAND_BITS + 1)) {
            return quotient; // Both operands are exact, so this was the only rounding.
        }
        double correction = (Math.fma(-quotient, divisor, rounded) + (double) (dividend - (long) rounded)) / divisor;
        double result = quotient + correction * (1 + 1e-9);
        return result == quotient + correction * (1 - 1e-9) ? result : Double.NaN;
    }

    /** Whether {@link #print} takes a value that is no integer. Below this range its fraction would overflow a long. */
    static boolean canPrint(double value) {
        return Math.abs(value) >= 0x1p-6 && Math.abs(value) < 0x1p52;
    }

    /** Prints the fewest digits that read back as the value, and returns the index after them. */
    static int print(double value, byte[] target, int start) {
        int at = start;
        if (value < 0) {
            target[at++] = '-';
        }
        // In fixed point, with one more bit so that half the gap to the next double is a whole unit.
        int fractionBits = SIGNIFICAND_BITS + 1 - Math.getExponent(value);
        long one = 1L << fractionBits;
        long scaled =
                ((Double.doubleToRawLongBits(value) & ((1L << SIGNIFICAND_BITS) - 1)) | (1L << SIGNIFICAND_BITS)) << 1;
        at = Numbers.print(scaled >>> fractionBits, target, at);
        target[at++] = '.';
        long rest = scaled & (one - 1);
        for (long margin = 10; ; margin *= 10) {
            rest *= 10;
            long digit = rest >>> fractionBits;
            rest &= one - 1;
            boolean mayStop = rest < margin;
            boolean mayRoundUp = one - rest < margin;
            if (mayStop || mayRoundUp) {
                boolean nearerAbove = 2 * rest > one || (2 * rest == one && digit % 2 == 1);
                target[at] = (byte) ('0' + digit + (mayRoundUp && (!mayStop || nearerAbove) ? 1 : 0));
                return at + 1;
            }
            target[at++] = (byte) ('0' + digit);
        }
    }
}
