package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HashIndexTest {
    private final Random random = new Random(1);
    private final HashIndex index = new HashIndex();
    private final List<Entry> model = new ArrayList<>();
    private long lastValue;

    private record Entry(int hash, long value) {}

    @Test
    void emptyIndexHasNothingToFindScanOrDraw() {
        assertEquals(HashIndex.NONE, index.find(0, 0));
        assertEquals(HashIndex.NONE, index.random(random));
        assertMatchesModel();
    }

    @Test
    void entriesWithOneHashAreReachedBySkipping() {
        IntStream.range(0, 3).forEach(i -> add(0));
        assertEquals(Set.of(1L, 2L, 3L), candidates(0));
        index.remove(0, 1);
        index.replace(0, 2, 9);
        assertEquals(Set.of(9L, 3L), candidates(0));
    }

    @Test
    void valueMustFitItsBits() {
        long largest = (1L << HashIndex.VALUE_BITS) - 1;
        index.add(-1, largest);
        assertThrows(IllegalArgumentException.class, () -> index.add(-1, largest + 1));
        assertThrows(IllegalArgumentException.class, () -> index.add(-1, HashIndex.NONE));
        assertEquals(Set.of(largest), candidates(-1));
    }

    @Test
    void absentEntryCannotBeRemovedOrReplaced() {
        add(5);
        assertThrows(IllegalArgumentException.class, () -> index.remove(5, 2));
        assertThrows(IllegalArgumentException.class, () -> index.replace(5, 2, 3));
        assertMatchesModel();
    }

    /** A mask with leading zeros crowds the hashes into one corner of the directory. */
    @ParameterizedTest
    @ValueSource(ints = {-1, 0x03FFFFFF, 0xFFF00000})
    void followsAModelWhileItGrowsAndShrinks(int hashMask) {
        for (int target : new int[] {5, 3000, 30_000, 2000, 15_000, 0}) {
            while (model.size() != target) {
                if ((random.nextInt(4) > 0) == (model.size() < target) || model.isEmpty()) {
                    add(random.nextInt() & hashMask);
                } else {
                    removeAny();
                }
            }
            assertMatchesModel();
        }
    }

    @Test
    void segmentGrowsWhenSplittingCannotSeparateItsHashes() {
        random.ints(8000, 0, 1 << 12).forEach(this::add);
        assertMatchesModel();
        resizeTo(10);
        assertMatchesModel();
    }

    @Test
    void memoryIsGivenBack() {
        resizeTo(50_000);
        assertTrue(index.memory() < 50_000 * 20);
        resizeTo(0);
        assertTrue(index.memory() < 1000, () -> index.memory() + " bytes");
    }

    @ParameterizedTest
    @CsvSource({"20000,10,0", "2000,200,300", "40000,400,-300", "50,1,1"})
    void scanVisitsALastingEntryExactlyOnce(int size, int count, int growthPerStep) {
        resizeTo(size);
        Set<Entry> lasting = new HashSet<>(model);
        Set<Long> visited = new HashSet<>();
        long cursor = 0;
        do {
            cursor = index.scan(cursor, count, value -> assertTrue(visited.add(value), "visited twice"));
            for (int i = 0; i <= -Math.min(0, growthPerStep) && !model.isEmpty(); i++) {
                lasting.remove(removeAny());
            }
            resizeTo(model.size() + 1 + Math.max(0, growthPerStep));
        } while (cursor != 0);
        assertFalse(lasting.isEmpty());
        lasting.forEach(entry -> assertTrue(visited.contains(entry.value), "missed"));
        assertMatchesModel();
    }

    /** With the second mask segments differ in depth, and with the third one segment outgrows the usual size. */
    @ParameterizedTest
    @CsvSource({"-1,5,30000", "-1,300,30000", "-1,5000,30000", "0x1FFFFFFF,300,20000", "0xFFF,20,5000"})
    void scanSurvivesSwingsOfSize(int hashMask, int lastingCount, int swing) {
        random.ints(lastingCount).forEach(hash -> add(hash & hashMask));
        List<Entry> lasting = List.copyOf(model);
        model.clear();
        Set<Long> visited = new HashSet<>();
        long cursor = 0;
        for (int step = 0; step == 0 || cursor != 0; step++) {
            int count = 1 + random.nextInt(1 + (int) index.size() / (random.nextBoolean() ? 4 : 100));
            cursor = index.scan(cursor, count, value -> assertTrue(visited.add(value), "visited twice"));
            int target = step % 2 == 0 ? random.nextInt(swing) : random.nextInt(10);
            while (model.size() < target) {
                add(random.nextInt() & hashMask);
            }
            resizeTo(target);
        }
        lasting.forEach(entry -> assertTrue(visited.contains(entry.value), "missed"));
        index.checkInvariants();
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 3000, 20_000})
    void aSmallStepStaysSmall(int size) {
        resizeTo(size);
        long cursor = 0;
        do {
            List<Long> visited = new ArrayList<>();
            cursor = index.scan(cursor, 10, visited::add);
            assertTrue(visited.size() < 40 && (cursor == 0 || visited.size() >= 10), visited::toString);
        } while (cursor != 0);
    }

    @ParameterizedTest
    @CsvSource({"0,5", "3,5", "100,1", "4500,5", "9000,64"})
    void samplesHaveNoRepeatsAndReachEveryEntry(int size, int count) {
        resizeTo(size);
        Set<Long> reached = new HashSet<>();
        for (int round = 0; round <= 60 * size / count; round++) {
            Set<Long> sample = new HashSet<>();
            index.sample(random, count, value -> assertTrue(sample.add(value), "sampled twice"));
            assertEquals(Math.min(size, count), sample.size());
            reached.addAll(sample);
        }
        assertEquals(model.stream().map(Entry::value).collect(Collectors.toSet()), reached);
    }

    @Test
    void aStepVisitsAboutAsManyAsAsked() {
        resizeTo(10_000);
        Set<Long> visited = new HashSet<>();
        index.scan(0, 4000, visited::add);
        assertEquals(4000, visited.size(), 400.0);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 1L << 30, 1L << 32, Long.MIN_VALUE})
    void cursorPastTheEndFinishesTheScan(long cursor) {
        resizeTo(100);
        List<Long> visited = new ArrayList<>();
        assertEquals(0, index.scan(cursor, 10, visited::add));
        assertEquals(List.of(), visited);
    }

    @Test
    void drawsReachEveryEntry() {
        resizeTo(5000);
        Set<Long> drawn =
                Stream.generate(() -> index.random(random)).limit(100_000).collect(Collectors.toSet());
        assertEquals(model.stream().map(Entry::value).collect(Collectors.toSet()), drawn);
    }

    private void add(int hash) {
        index.add(hash, ++lastValue);
        model.add(new Entry(hash, lastValue));
    }

    private Entry removeAny() {
        Collections.swap(model, random.nextInt(model.size()), model.size() - 1);
        Entry entry = model.remove(model.size() - 1);
        index.remove(entry.hash, entry.value);
        return entry;
    }

    private void resizeTo(int size) {
        while (model.size() < size) {
            add(random.nextInt());
        }
        while (model.size() > size) {
            removeAny();
        }
    }

    private Set<Long> candidates(int hash) {
        return IntStream.iterate(0, skip -> skip + 1)
                .mapToObj(skip -> index.find(hash, skip))
                .takeWhile(value -> value != HashIndex.NONE)
                .collect(Collectors.toSet());
    }

    private void assertMatchesModel() {
        index.checkInvariants();
        assertEquals(model.size(), index.size());
        model.forEach(entry -> assertTrue(candidates(entry.hash).contains(entry.value)));
        List<Long> scanned = new ArrayList<>();
        assertEquals(0, index.scan(0, Integer.MAX_VALUE, scanned::add));
        assertEquals(
                model.stream().map(Entry::value).sorted().toList(),
                scanned.stream().sorted().toList());
    }
}
