package dev.mortise.api;

/** Redis's patterns: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]}, and {@code \} to take a byte as it is. */
public final class Glob {
    private static final int NO_MATCH = -1;

    private Glob() {}

    /** Takes time in proportion to the product of the two lengths at worst. */
    public static boolean matches(Bytes pattern, Bytes text) {
        int inPattern = 0;
        int inText = 0;
        // Only the latest star ever has to take more, so one point of return is enough.
        int afterStar = NO_MATCH;
        int starTookUpTo = 0;
        while (inText < text.length()) {
            if (inPattern < pattern.length() && pattern.get(inPattern) == '*') {
                afterStar = ++inPattern;
                starTookUpTo = inText;
                if (afterStar == pattern.length()) {
                    return true;
                }
                continue;
            }
            int next = inPattern < pattern.length() ? matchByte(pattern, inPattern, text.get(inText)) : NO_MATCH;
            if (next != NO_MATCH) {
                inPattern = next;
                inText++;
            } else if (afterStar != NO_MATCH) {
                inPattern = afterStar;
                inText = ++starTookUpTo;
            } else {
                return false;
            }
        }
        while (inPattern < pattern.length() && pattern.get(inPattern) == '*') {
            inPattern++;
        }
        return inPattern == pattern.length();
    }

    /** Returns where the pattern goes on if the element at {@code at} accepts the byte. */
    private static int matchByte(Bytes pattern, int at, byte actual) {
        byte element = pattern.get(at);
        if (element == '[') {
            return matchClass(pattern, at + 1, actual);
        }
        if (element == '\\' && at + 1 < pattern.length()) {
            return pattern.get(at + 1) == actual ? at + 2 : NO_MATCH;
        }
        return element == '?' || element == actual ? at + 1 : NO_MATCH;
    }

    private static int matchClass(Bytes pattern, int start, byte actual) {
        int end = pattern.length();
        boolean negated = start < end && pattern.get(start) == '^';
        boolean found = false;
        int at = negated ? start + 1 : start;
        while (at < end && pattern.get(at) != ']') {
            byte first = pattern.get(at);
            if (first == '\\' && at + 1 < end) {
                found |= pattern.get(at + 1) == actual;
                at += 2;
            } else if (at + 2 < end && pattern.get(at + 1) == '-') {
                byte last = pattern.get(at + 2);
                found |= actual >= Math.min(first, last) && actual <= Math.max(first, last);
                at += 3;
            } else {
                found |= first == actual;
                at++;
            }
        }
        return found != negated ? Math.min(at + 1, end) : NO_MATCH;
    }
}
