package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** When to save unasked: after any of these times, if there have been that many changes. */
record SavePoints(List<Point> points) {
    static final SavePoints NONE = new SavePoints(List.of());
    static final SavePoints REDIS_DEFAULT = parse("3600 1 300 100 60 10000");

    record Point(long seconds, long changes) {}

    static SavePoints parse(String text) {
        if (text.isEmpty()) {
            return NONE;
        }
        long[] numbers = Arrays.stream(text.strip().split(" +", -1))
                .mapToLong(word -> Numbers.parseOr(Bytes.of(word), -1))
                .toArray();
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < numbers.length; i += 2) {
            if (i + 1 == numbers.length || numbers[i] < 1 || numbers[i + 1] < 0) {
                throw new IllegalArgumentException("Invalid save parameters");
            }
            points.add(new Point(numbers[i], numbers[i + 1]));
        }
        return new SavePoints(List.copyOf(points));
    }

    String print() {
        return points.stream().map(point -> point.seconds + " " + point.changes).collect(Collectors.joining(" "));
    }

    boolean isEmpty() {
        return points.isEmpty();
    }

    boolean isDue(long seconds, long changes) {
        return points.stream().anyMatch(point -> seconds >= point.seconds && changes >= point.changes);
    }
}
