package dev.mortise.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads and prints numbers as Redis does. Java's own parsers accept more, such as {@code +1}, {@code 1f} and blanks. */
public final class Numbers {
    /** The most bytes that a printed {@code long} takes. */
    public static final int MAX_LONG_LENGTH = 20;

    /** The most bytes that a printed {@code double} takes. */
    public static final int MAX_DOUBLE_LENGTH = 32;

    /** Redis's limit on the text of a floating-point number. It also bounds the time that parsing takes. */
    private static final int MAX_FLOAT_LENGTH = 5 * 1024 - 1;

    private static final int LONG_DOUBLE_MAX_EXPONENT = 4932;
    private static final int LONG_DOUBLE_MIN_EXPONENT = -4951;

    private static final Pattern DECIMAL = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("[+-]?+0[xX](\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)([pP][+-]?+\\d++)?+");
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

    /** Apart, since setting up {@link BigDecimal} would slow every start. */
    private static final class LongDouble {
        static final BigDecimal MAX = new BigDecimal("1.18973149535723176502e4932");
    }

    private Numbers() {}

    /** Whether the text is exactly how some {@code long} prints. */
    public static boolean isLong(Bytes text) {
        return parseOr(text, 0) != 0 || (text.length() == 1 && text.get(0) == '0');
    }

    /**
     * Reads text that {@link #isLong is a long}.
     *
     * @throws CommandException Redis's error for any other text
     */
    public static long parseLong(Bytes text) {
        long value = parseOr(text, 0);
        if (value == 0 && !isLong(text)) {
            throw CommandException.notAnInteger();
        }
        return value;
    }

    /** Reads text that {@link #isLong is a long}, and gives {@code otherwise} for any other. */
    public static long parseOr(Bytes text, long otherwise) {
        byte[] array = text.array();
        int at = text.offset();
        int end = at + text.length();
        boolean negative = at < end && array[at] == '-';
        if (negative) {
            at++;
        }
        if (at == end || end - at >= MAX_LONG_LENGTH || (array[at] == '0' && text.length() > 1)) {
            return otherwise;
        }
        long magnitude = 0; // Nineteen digits fit in 64 unsigned bits.
        for (; at < end; at++) {
            int digit = array[at] - '0';
            if (digit < 0 || digit > 9) {
                return otherwise;
            }
            magnitude = magnitude * 10 + digit;
        }
        if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
            return otherwise;
        }
        return negative ? -magnitude : magnitude;
    }

    /** Prints a number in decimal, and returns the index after it. */
    public static int print(long value, byte[] target, int at) {
        if (value == Long.MIN_VALUE) { // It has no positive twin.
            Bytes.of(Long.toString(value)).copyTo(target, at);
            return at + MAX_LONG_LENGTH;
        }
        int start = at;
        if (value < 0) {
            target[start++] = '-';
        }
        long rest = Math.abs(value);
        int end = start + digitCount(rest);
        int next = end;
        for (; rest >= 100; rest /= 100) {
            int pair = (int) (rest % 100);
            target[--next] = (byte) ('0' + pair % 10);
            target[--next] = (byte) ('0' + pair / 10);
        }
        target[next - 1] = (byte) ('0' + (int) rest % 10);
        if (rest >= 10) {
            target[start] = (byte) ('0' + (int) rest / 10);
        }
        return end;
    }

    private static int digitCount(long positive) {
        // 1233 / 4096 is just below the decimal logarithm of 2.
        int atLeast = ((Long.SIZE - Long.numberOfLeadingZeros(positive | 1)) * 1233) >>> 12;
        return (positive | 1) >= POWERS_OF_TEN[atLeast] ? atLeast + 1 : atLeast;
    }

    /**
     * Reads a double, which may be infinite.
     *
     * @throws CommandException Redis's error for NaN, a number out of range, or other text
     */
    public static double parseDouble(Bytes bytes) {
        double plain = PlainDecimals.parse(bytes);
        return Double.isNaN(plain) ? parseAnyDouble(floatText(bytes), true) : plain;
    }

    /** As {@link #parseDouble}, but like C's {@code strtod} it skips leading blanks, and rounds a number out of range. */
    public static double parseLooseDouble(Bytes bytes) {
        double plain = PlainDecimals.parse(bytes);
        return Double.isNaN(plain) ? parseAnyDouble(floatText(bytes).stripLeading(), false) : plain;
    }

    private static double parseAnyDouble(String given, boolean checksRange) {
        String text = given;
        if (INFINITY.matcher(text).matches()) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        Matcher number = DECIMAL.matcher(text);
        if (!number.matches()) {
            number = HEXADECIMAL.matcher(text);
            if (!number.matches()) {
                throw CommandException.notAFloat();
            }
            text = number.group(2) == null ? text + "p0" : text;
        }
        double value = Double.parseDouble(text);
        boolean underflowed = value == 0 && number.group(1).chars().anyMatch(c -> c != '0' && c != '.');
        if (checksRange && (Double.isInfinite(value) || underflowed)) {
            throw CommandException.notAFloat();
        }
        return value;
    }

    /** Prints the fewest digits that read back as the same double, laid out as Redis does. */
    public static String print(double value) {
        byte[] text = new byte[MAX_DOUBLE_LENGTH];
        return new String(text, 0, print(value, text, 0), US_ASCII);
    }

    /** As {@link #print(double)}, into an array. Returns the index after the number. */
    public static int print(double value, byte[] target, int at) {
        long whole = (long) value;
        if (whole == value && Math.abs(value) <= 0x1p62 && whole != 0) {
            return print(whole, target, at);
        }
        if (PlainDecimals.canPrint(value)) {
            return withExponentIfDue(target, value < 0 ? at + 1 : at, PlainDecimals.print(value, target, at));
        }
        Bytes text = Bytes.of(printAny(value));
        text.copyTo(target, at);
        return at + text.length();
    }

    /** Redis gives a number of 10,000 or more an exponent if it has seven or more decimal places. */
    private static int withExponentIfDue(byte[] text, int start, int end) {
        int point = start;
        while (text[point] != '.') {
            point++;
        }
        int exponent = point - start - 1;
        if (exponent < 4 || end - point - 1 < 7) {
            return end;
        }
        System.arraycopy(text, start + 1, text, start + 2, exponent);
        text[start + 1] = '.';
        text[end] = 'e';
        text[end + 1] = '+';
        return print((long) exponent, text, end + 2);
    }

    private static String printAny(double value) {
        if (Double.isNaN(value)) {
            return "nan";
        }
        if (Double.isInfinite(value)) {
            return value > 0 ? "inf" : "-inf";
        }
        if (value == 0) {
            return 1 / value > 0 ? "0" : "-0";
        }

        BigDecimal decimal = shortestDecimal(value);
        int exponent = decimal.precision() - decimal.scale() - 1;
        boolean plain = decimal.scale() <= 0 ? decimal.scale() > -8 : decimal.scale() < 7 || Math.abs(exponent) < 4;
        if (plain) {
            return decimal.toPlainString();
        }
        return decimal.movePointLeft(exponent).toPlainString() + (exponent < 0 ? "e-" : "e+") + Math.abs(exponent);
    }

    /** Java's digits are the shortest that read back, except that it prefers two to one, as in 4.9E-324. */
    private static BigDecimal shortestDecimal(double value) {
        BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
        BigDecimal oneDigit = digits.precision() == 2 ? digits.round(new MathContext(1)) : digits;
        return oneDigit.doubleValue() == value ? oneDigit : digits;
    }

    /**
     * Adds two numbers as {@code INCRBYFLOAT} does: in decimal, within the range of C's {@code long double}, and
     * rounded to 17 places. So 0.1 plus 0.2 is 0.3.
     *
     * @throws CommandException Redis's error if either is no number, or the sum is not finite
     */
    public static Bytes addDecimals(Bytes first, Bytes second) {
        BigDecimal left = parseLongDouble(first);
        BigDecimal right = parseLongDouble(second);
        return printLongDouble(left == null || right == null ? null : left.add(right));
    }

    /**
     * Prints a sum as {@link #addDecimals} does.
     *
     * @throws CommandException Redis's error if it is null, which stands for an infinity, or too large
     */
    public static Bytes printLongDouble(@Nullable BigDecimal sum) {
        if (sum == null || sum.abs().compareTo(LongDouble.MAX) > 0) {
            throw new CommandException("ERR increment would produce NaN or Infinity");
        }
        BigDecimal rounded = sum.scale() > 17 ? sum.setScale(17, RoundingMode.HALF_EVEN) : sum;
        return Bytes.of(rounded.stripTrailingZeros().toPlainString());
    }

    /**
     * Whether a number that {@link #addDecimals} takes is finite.
     *
     * @throws CommandException Redis's error if it is no number
     */
    public static boolean isFiniteDecimal(Bytes bytes) {
        return parseLongDouble(bytes) != null;
    }

    /** Reads a number as {@link #addDecimals} does, and returns null for an infinity. */
    public static @Nullable BigDecimal parseLongDouble(Bytes bytes) {
        String text = floatText(bytes);
        if (!Double.isNaN(PlainDecimals.parse(bytes))) {
            return new BigDecimal(text);
        }
        if (!DECIMAL.matcher(text).matches()) {
            double value = parseDouble(bytes);
            return Double.isInfinite(value) ? null : new BigDecimal(value);
        }
        BigDecimal value;
        try {
            value = new BigDecimal(text);
        } catch (NumberFormatException exponentTooLarge) {
            throw CommandException.notAFloat();
        }
        if (value.signum() == 0) {
            return BigDecimal.ZERO;
        }
        long exponent = (long) value.precision() - value.scale() - 1;
        if (exponent < LONG_DOUBLE_MIN_EXPONENT
                || exponent > LONG_DOUBLE_MAX_EXPONENT
                || value.abs().compareTo(LongDouble.MAX) > 0) {
            throw CommandException.notAFloat();
        }
        return value;
    }

    private static String floatText(Bytes bytes) {
        if (bytes.length() > MAX_FLOAT_LENGTH) {
            throw CommandException.notAFloat();
        }
        return bytes.toString();
    }
}
