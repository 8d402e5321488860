package dev.mortise.types.sort;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Elements;
import dev.mortise.api.Keys;
import dev.mortise.api.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Orders elements by their weights, as numbers or as bytes. The order follows from the content alone, so a replay repeats
 * it: equal numbers go by their elements, and equal bytes keep the source's order if it has one.
 */
record Ranking(Lookup weight, boolean alphabetic, boolean descending) {
    /** A heap pays off when it keeps no more than one element in so many. */
    private static final int HEAP_RATIO = 8;

    private record Item(
            Bytes element,
            int place,
            double number,
            @Nullable Bytes text) {}

    /** Returns {@code count} elements from a rank on. All weights are read, since any may be an error. */
    List<Bytes> select(Elements source, Keys keys, int from, int count) {
        Comparator<Item> order = order(source.isOrdered());
        int end = from + count;
        List<Item> items;
        if (end < source.size() / HEAP_RATIO) {
            PriorityQueue<Item> best = new PriorityQueue<>(order.reversed());
            weigh(source, keys, item -> {
                if (best.size() <= end) {
                    best.add(item);
                } else if (order.compare(item, best.element()) < 0) {
                    best.remove();
                    best.add(item);
                }
            });
            items = new ArrayList<>(best);
        } else {
            items = new ArrayList<>(source.size());
            weigh(source, keys, items::add);
        }
        items.sort(order);
        return items.subList(from, end).stream().map(Item::element).toList();
    }

    private void weigh(Elements source, Keys keys, Consumer<Item> sink) {
        int[] place = {0};
        source.forEachElement(element -> {
            Bytes found = weight.find(keys, element);
            sink.accept(new Item(element, place[0]++, alphabetic ? 0 : number(found), found));
        });
    }

    private static double number(@Nullable Bytes text) {
        if (text == null) {
            return 0;
        }
        try {
            return Numbers.parseDouble(text) + 0.0; // The two zeros are one weight.
        } catch (CommandException e) {
            throw new CommandException("ERR One or more scores can't be converted into double");
        }
    }

    private Comparator<Item> order(boolean sourceIsOrdered) {
        int sign = descending ? -1 : 1;
        return (first, second) -> {
            int byWeight = alphabetic ? compare(first.text, second.text) : Double.compare(first.number, second.number);
            if (byWeight != 0) {
                return sign * byWeight;
            }
            return alphabetic && sourceIsOrdered
                    ? first.place - second.place
                    : sign * Integer.signum(first.element.compareTo(second.element));
        };
    }

    /** An absent weight comes first. */
    private static int compare(@Nullable Bytes first, @Nullable Bytes second) {
        return first == null || second == null
                ? Boolean.compare(first != null, second != null)
                : first.compareTo(second);
    }
}
