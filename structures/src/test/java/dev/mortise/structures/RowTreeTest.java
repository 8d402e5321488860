package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowTreeTest {
    private record Key(long high, long low) {}

    private static final Comparator<Key> ORDER =
            Comparator.comparing(Key::high, Long::compareUnsigned).thenComparing(Key::low, Long::compareUnsigned);

    private record Version(RowTree tree, NavigableMap<Key, Long> model) {
        Version copy() {
            return new Version(tree.copy(), new TreeMap<>(model));
        }

        void put(Key key, long value) {
            RowTree.Row row = tree.put(key.high(), key.low());
            assertEquals(model.getOrDefault(key, 0L), row.get(1));
            row.set(1, value);
            model.put(key, value);
        }

        void remove(Key key) {
            assertEquals(model.remove(key) != null, tree.remove(key.high(), key.low()));
        }

        void checkAround(Key key) {
            assertEquals(model.containsKey(key) ? key : null, keyOf(tree.find(key.high(), key.low())));
            assertEquals(model.ceilingKey(key), keyOf(tree.ceiling(key.high(), key.low())));
            assertEquals(model.floorKey(key), keyOf(tree.floor(key.high(), key.low())));
        }

        void checkAll() {
            tree.checkInvariants();
            assertEquals(model.size(), tree.size());
            assertEquals(List.copyOf(model.entrySet()), walk(tree.ceiling(0, 0), 1));
            assertEquals(List.copyOf(model.descendingMap().entrySet()), walk(tree.floor(-1, -1), -1));
        }
    }

    private static Key keyOf(RowTree.Row row) {
        return row == null ? null : new Key(row.high(), row.low());
    }

    private static List<Map.Entry<Key, Long>> walk(RowTree.Row first, int step) {
        return Stream.iterate(first, Objects::nonNull, row -> row.neighbour(step))
                .map(row -> Map.entry(keyOf(row), row.get(1)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 40, 3000})
    void agreesWithASortedMapAndKeepsCopiesApart(int spread) {
        Random random = new Random(spread);
        List<Version> versions = new ArrayList<>(List.of(new Version(new RowTree(2), new TreeMap<>(ORDER))));
        for (int step = 0; step < 120_000; step++) {
            Version version = versions.get(random.nextInt(8) == 0 ? random.nextInt(versions.size()) : 0);
            Key key = new Key(random.nextInt(-spread, spread), random.nextInt(-1, 2));
            boolean growing = step / 20_000 % 2 == 0;
            if (random.nextInt(10) < (growing ? 8 : 1)) {
                version.put(key, random.nextLong());
            } else {
                version.remove(
                        growing
                                ? key
                                : Objects.requireNonNullElse(version.model().ceilingKey(key), key));
            }
            version.checkAround(key);
            if (step % 7000 == 6999) {
                versions.add(version.copy());
            }
        }
        versions.forEach(Version::checkAll);
    }

    @Test
    void appendingFillsTheNodesAndRemovingGivesMemoryBack() {
        int count = 200_000;
        RowTree tree = new RowTree(2);
        IntStream.range(0, count).forEach(i -> tree.put(i, 0));
        assertTrue(tree.memory() < 40L * count, "32 bytes a row, and a little more");

        IntStream.range(0, count).filter(i -> i % 50 != 0).forEach(i -> tree.remove(i, 0));
        tree.checkInvariants();
        assertTrue(tree.memory() < 200 * tree.size());

        IntStream.range(0, count).forEach(i -> tree.remove(i, 0));
        assertEquals(1, tree.nodeCount());
    }
}
