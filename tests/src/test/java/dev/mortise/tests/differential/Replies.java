package dev.mortise.tests.differential;

import dev.mortise.tests.support.Resp;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looser ways to compare replies. */
final class Replies {
    private Replies() {}

    static boolean sameInAnyOrder(Object first, Object second) {
        return first instanceof List<?> left
                && second instanceof List<?> right
                && counts(left).equals(counts(right));
    }

    private static Map<Object, Long> counts(List<?> elements) {
        return elements.stream().collect(Collectors.groupingBy(element -> element, Collectors.counting()));
    }

    /** For a random pick: the same kinds of reply, and as many. */
    static boolean sameShape(Object first, Object second) {
        return alike(
                first, second, (left, right) -> left.getClass() == right.getClass() && !(left instanceof Resp.Nil));
    }

    /** Equal, but for numbers that differ by no more than a share of their size plus an amount. */
    static boolean close(Object first, Object second, double share, double amount) {
        return alike(first, second, (left, right) -> {
            try {
                double expected = Double.parseDouble(left.toString());
                return left.getClass() == right.getClass()
                        && Math.abs(expected - Double.parseDouble(right.toString()))
                                <= share * Math.abs(expected) + amount;
            } catch (NumberFormatException e) {
                return false;
            }
        });
    }

    private static boolean alike(Object first, Object second, BiPredicate<Object, Object> leaves) {
        if (first instanceof List<?> left && second instanceof List<?> right) {
            return left.size() == right.size()
                    && IntStream.range(0, left.size()).allMatch(i -> alike(left.get(i), right.get(i), leaves));
        }
        return first.equals(second) || leaves.test(first, second);
    }
}
