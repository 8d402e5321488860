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

    /** The same groups of {@code width} elements, in any order. */
    static boolean sameGroups(Object first, Object second, int width) {
        return sameInAnyOrder(groups((List<?>) first, width), groups((List<?>) second, width));
    }

    private static List<?> groups(List<?> elements, int width) {
        return IntStream.range(0, elements.size() / width)
                .mapToObj(i -> elements.subList(width * i, width * (i + 1)))
                .toList();
    }

    /** Only a scan from cursor 0 with {@code COUNT 1000} is sure to give everything; of another, Redis promises nothing. */
    static boolean sameScan(List<String> command, Object first, Object second, int width) {
        boolean whole = command.get(command.get(0).equals("SCAN") ? 1 : 2).equals("0")
                && command.get(command.lastIndexOf("COUNT") + 1).equals("1000");
        return !whole
                || sameGroups(
                        withPlainNumbers(((List<?>) first).get(1)), withPlainNumbers(((List<?>) second).get(1)), width);
    }

    /** Replaces text that spells a decimal by its double, so that equal doubles are equal whatever their digits. */
    static Object withPlainNumbers(Object reply) {
        if (reply instanceof List<?> elements) {
            return elements.stream().map(Replies::withPlainNumbers).toList();
        }
        return reply instanceof String text && text.matches("-?\\d+(\\.\\d+)?(e[+-]\\d+)?")
                ? Double.parseDouble(text) + 0.0
                : reply;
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
