package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedDequeTest {
    /** A deque, and what it should hold. */
    private record Pair(PackedDeque deque, List<Bytes> model) {
        Pair copy() {
            return new Pair(deque.copy(), new ArrayList<>(model));
        }

        void check() {
            deque.checkInvariants();
            assertEquals(model, read(deque, End.HEAD, 0, deque.size()));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 8192", "4, 8192", "1000, 64", "1000, 700", "1000, 8192"})
    void agreesWithAListWhileCopiesChangeApart(int maxCount, int maxBytes) {
        SplittableRandom random = new SplittableRandom(31L * maxCount + maxBytes);
        List<Pair> pairs = new ArrayList<>(List.of(new Pair(new PackedDeque(), new ArrayList<>())));
        pairs.get(0).deque.limitChunks(maxCount, maxBytes);
        for (int step = 0; step < 20_000; step++) {
            Pair pair = pairs.get(random.nextInt(pairs.size()));
            change(pair, random);
            look(pair, random);
            if (random.nextInt(40) == 0) {
                pairs.forEach(Pair::check);
                pairs.add(pair.copy());
            }
            if (pairs.size() > 3) {
                pairs.remove(random.nextInt(pairs.size()));
            }
        }
    }

    private static void change(Pair pair, SplittableRandom random) {
        PackedDeque deque = pair.deque;
        List<Bytes> model = pair.model;
        End end = random.nextBoolean() ? End.HEAD : End.TAIL;
        Bytes element = element(random);
        int index = random.nextInt(model.size() + 1);
        switch (index == model.size() ? 0 : random.nextInt(9)) {
            case 0, 1 -> {
                deque.insert(index, element);
                model.add(index, element);
            }
            case 2 -> {
                deque.set(index, element);
                model.set(index, element);
            }
            case 3 -> {
                int count = random.nextInt(100) == 0 ? index + 1 : 1;
                deque.drop(end, count);
                model.subList(end == End.HEAD ? 0 : model.size() - count, end == End.HEAD ? count : model.size())
                        .clear();
            }
            case 4 -> {
                int limit = random.nextInt(20) == 0 ? Integer.MAX_VALUE : random.nextInt(3);
                List<Integer> found =
                        matches(model, end, element, model.size()).limit(limit).toList();
                assertEquals(found.size(), deque.remove(end, element, limit));
                found.stream()
                        .sorted(Comparator.reverseOrder())
                        .mapToInt(at -> at)
                        .forEach(model::remove);
            }
            case 5 -> {
                deque.push(end, deque.get(index));
                model.add(end == End.HEAD ? 0 : model.size(), model.get(index));
            }
            default -> {
                deque.push(end, element);
                model.add(end == End.HEAD ? 0 : model.size(), element);
            }
        }
    }

    private static void look(Pair pair, SplittableRandom random) {
        List<Bytes> model = pair.model;
        assertEquals(model.size(), pair.deque.size());
        if (model.isEmpty()) {
            return;
        }
        End end = random.nextBoolean() ? End.HEAD : End.TAIL;
        int index = random.nextInt(model.size());
        int count = Math.min(random.nextInt(20), model.size() - index);
        assertEquals(model.get(index), pair.deque.get(index));
        assertEquals(model.get(end == End.HEAD ? 0 : model.size() - 1), pair.deque.peek(end));
        assertEquals(
                inwards(model, end).skip(index).limit(count).map(model::get).toList(),
                read(pair.deque, end, index, count));

        Bytes wanted = element(random);
        List<Integer> found = new ArrayList<>();
        pair.deque.find(end, wanted, index, found::add);
        assertEquals(matches(model, end, wanted, index).toList(), found);
        assertEquals(model.indexOf(wanted), pair.deque.indexOf(wanted));
    }

    @Test
    void aViewLeavesItsBytesAlone() {
        PackedDeque source = numbers(5);
        Bytes packed = source.packed().copy();

        PackedDeque view = PackedDeque.view(packed, 5);
        view.drop(End.TAIL, 2);
        view.push(End.TAIL, Bytes.of(8));
        PackedDeque.view(packed, 5).set(0, Bytes.of(9));

        assertEquals(source.packed(), packed);
        assertEquals(Stream.of("0", "1", "2", "8").map(Bytes::of).toList(), read(view, End.HEAD, 0, 4));
    }

    @Test
    void memoryFollowsTheContentUpAndDown() {
        PackedDeque deque = numbers(200_000);
        assertTrue(deque.memory() > deque.usedBytes() && deque.memory() < 1.1 * deque.usedBytes(), "" + deque.memory());

        deque.drop(End.HEAD, deque.size() - 1);
        assertTrue(deque.memory() < 300, "" + deque.memory());
    }

    @Test
    void removalJoinsTheChunksThatItThins() {
        PackedDeque deque = new PackedDeque();
        Bytes filler = Bytes.wrap(new byte[1000]);
        for (int i = 0; i < 1000; i++) {
            deque.push(End.TAIL, i % 5 == 0 ? Bytes.of(i) : filler);
        }

        assertEquals(800, deque.remove(End.HEAD, filler, Long.MAX_VALUE));
        assertTrue(deque.isPacked());
    }

    private static PackedDeque numbers(int count) {
        PackedDeque deque = new PackedDeque();
        IntStream.range(0, count).forEach(number -> deque.push(End.TAIL, Bytes.of(number)));
        return deque;
    }

    private static Bytes element(SplittableRandom random) {
        byte[] bytes = new byte[random.nextInt(10) == 0 ? random.nextInt(253, 258) : random.nextInt(12)];
        Arrays.fill(bytes, (byte) random.nextInt(-2, 1));
        return Bytes.wrap(bytes);
    }

    private static Stream<Integer> inwards(List<Bytes> model, End start) {
        return IntStream.range(0, model.size()).mapToObj(i -> start == End.HEAD ? i : model.size() - 1 - i);
    }

    private static Stream<Integer> matches(List<Bytes> model, End start, Bytes wanted, int reach) {
        return inwards(model, start)
                .limit(reach)
                .filter(index -> model.get(index).equals(wanted));
    }

    private static List<Bytes> read(PackedDeque deque, End start, int skipped, int count) {
        List<Bytes> elements = new ArrayList<>();
        deque.forEach(start, skipped, count, elements::add);
        return elements;
    }
}
