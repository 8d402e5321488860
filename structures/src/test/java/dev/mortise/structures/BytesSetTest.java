package dev.mortise.structures;

import static dev.mortise.structures.BytesSet.NONE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each form against a JDK map. */
class BytesSetTest {
    enum Form {
        INTEGERS(PackedIntegers::empty, 600),
        PACKED(PackedMap::empty, 150),
        SMALL_TABLE(BytesTable::new, 40),
        TABLE(BytesTable::new, 8000);

        @SuppressWarnings("ImmutableEnumChecker") // A constructor has no state.
        final Supplier<BytesSet> factory;

        final int keyCount;

        Form(Supplier<BytesSet> factory, int keyCount) {
            this.factory = factory;
            this.keyCount = keyCount;
        }
    }

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void agreesWithAMapAndLeavesItsCopiesAlone(Form form) {
        BytesSet set = form.factory.get();
        Map<Bytes, Bytes> model = new HashMap<>();
        for (int round = 0; round < 8; round++) {
            BytesSet copy = set.copy();
            Map<Bytes, Bytes> copied = new HashMap<>(model);
            BytesSet changed = round % 2 == 0 ? set : copy;
            for (int step = 0; step < Math.max(3000, 2 * form.keyCount); step++) {
                change(changed, model, key(form, random.nextInt(form.keyCount)), round % 4 == 3 ? 95 : 25);
            }
            assertHolds(model, changed);
            assertHolds(copied, changed == set ? copy : set);
            set = changed;
        }
    }

    private void change(BytesSet set, Map<Bytes, Bytes> model, Bytes key, int percentRemoved) {
        if (random.nextInt(100) < percentRemoved) {
            assertEquals(model.remove(key) != null, set.remove(key));
        } else if (set instanceof BytesMap map && random.nextBoolean()) {
            // A value may be a view of the map itself.
            Bytes value = random.nextInt(10) == 0 && map.size() > 0 ? map.valueAt(map.random(random)) : value();
            assertEquals(model.put(key, value.copy()) == null, map.put(key, value));
        } else {
            assertEquals(model.putIfAbsent(key, Bytes.EMPTY) == null, set.add(key));
        }
        assertEquals(model.containsKey(key), set.contains(key));
    }

    private static Bytes key(Form form, int number) {
        if (form == Form.INTEGERS) {
            return Bytes.of((number - 300L) << (number % 50 == 1 ? 50 : number % 20 == 1 ? 20 : 0));
        }
        return Bytes.of(number == 0 ? "" : "k".repeat(number % 17 == 0 ? 120 + number % 9 : number % 12) + number);
    }

    private Bytes value() {
        byte[] value = new byte
                [random.nextInt(40) > 0
                        ? random.nextInt(12)
                        : random.nextBoolean() ? random.nextInt(250, 260) : random.nextInt(5000)];
        random.nextBytes(value);
        return Bytes.wrap(value);
    }

    private static void assertHolds(Map<Bytes, Bytes> model, BytesSet set) {
        Map<Bytes, Bytes> walked = new HashMap<>();
        set.forEach(position -> assertNull(walked.put(set.keyAt(position), MapEntries.valueAt(set, position))));
        assertTrue(model.equals(walked), "the entries");
        assertEquals(model.size(), set.size());
        if (set instanceof BytesTable table) {
            table.checkInvariants();
        }
    }

    private static BytesSet filled(Form form) {
        BytesSet set = form.factory.get();
        IntStream.range(0, form.keyCount).forEach(number -> set.add(key(form, number)));
        return set;
    }

    private static List<Bytes> keys(BytesSet set) {
        List<Bytes> keys = new ArrayList<>();
        set.forEach(position -> keys.add(set.keyAt(position)));
        return keys;
    }

    @ParameterizedTest
    @EnumSource
    void findsManyKeysAsItFindsEach(Form form) {
        BytesSet source = filled(form);
        BytesSet set = source.copy();
        IntStream.range(0, form.keyCount / 2).forEach(number -> set.remove(key(form, 2 * number)));
        long[] positions = LongStream.iterate(source.first(), at -> at != NONE, source::next)
                .toArray();
        long[] found = new long[positions.length];

        set.findAll(source, positions, positions.length, found);

        assertArrayEquals(
                Arrays.stream(positions).map(at -> set.find(source.keyAt(at))).toArray(), found);
    }

    @ParameterizedTest
    @EnumSource
    void distinctPicksDiffer(Form form) {
        BytesSet set = filled(form);
        for (int count : new int[] {0, 1, set.size() / 4, set.size() / 2, set.size()}) {
            List<Bytes> picks = new ArrayList<>();
            set.sample(random, count, true, position -> picks.add(set.keyAt(position)));
            assertEquals(count, picks.size());
            assertEquals(count, new HashSet<>(picks).size());
        }
    }

    /** At 7,020 keys, one half of the index has often split and the other has not. */
    @ParameterizedTest
    @ValueSource(ints = {30, 7010, 7020})
    void tablePicksEveryKeyAsOften(int size) {
        BytesTable table = new BytesTable();
        IntStream.range(0, size).forEach(number -> table.add(Bytes.of(number)));
        int expected = 40;
        int[] picks = new int[size];
        for (int i = 0; i < expected * size; i++) {
            picks[(int) Numbers.parseLong(table.keyAt(table.random(random)))]++;
        }

        double chiSquare = Arrays.stream(picks)
                .mapToDouble(count -> Math.pow(count - expected, 2) / expected)
                .sum();
        assertTrue(chiSquare < size + 12 * Math.sqrt(2.0 * size), "chi square is " + chiSquare);
    }

    @Test
    void scanMeetsEveryKeyThatStaysWhileOthersComeAndGo() {
        BytesSet table = filled(Form.TABLE);
        Set<Bytes> unseen = new HashSet<>(keys(table));
        long cursor = 0;
        do {
            cursor = table.scan(cursor, 100, position -> unseen.remove(table.keyAt(position)));
            for (int i = 0; i < 200; i++) {
                table.add(Bytes.of("passing" + random.nextInt(20_000)));
                table.remove(Bytes.of("passing" + random.nextInt(20_000)));
            }
        } while (cursor != 0);

        assertEquals(Set.of(), unseen);
    }

    @Test
    void tableGivesBackTheRoomOfOldEntries() {
        BytesTable table = new BytesTable();
        for (int i = 0; i < 100_000; i++) {
            table.put(Bytes.of("hot"), Bytes.wrap(new byte[100 + i % 2]));
            table.add(Bytes.of(i));
        }
        assertTrue(table.memory() < 100_000 * 40, "when full: " + table.memory());

        IntStream.range(0, 100_000).filter(i -> i % 1000 != 0).forEach(i -> table.remove(Bytes.of(i)));
        assertTrue(table.memory() < 30_000, "when nearly empty: " + table.memory());
    }

    @Test
    void conversionsKeepTheOrderOrSortIntegers() {
        BytesSet packed = filled(Form.PACKED);
        assertEquals(keys(packed), keys(PackedMap.copyOf(BytesTable.copyOf(packed))));
        assertNull(PackedIntegers.copyOf(packed));

        BytesSet table = new BytesTable();
        LongStream.of(7, Long.MIN_VALUE, 40_000, -1).forEach(number -> table.add(Bytes.of(number)));
        assertEquals(
                LongStream.of(Long.MIN_VALUE, -1, 7, 40_000).mapToObj(Bytes::of).toList(),
                keys(Objects.requireNonNull(PackedIntegers.copyOf(table))));
    }

    @Test
    void changingAViewLeavesItsBytesAlone() {
        Bytes packed = ((PackedMap) filled(Form.PACKED)).bytes();
        Bytes before = packed.copy();

        PackedMap.view(packed).put(Bytes.EMPTY, Bytes.EMPTY);
        PackedMap.view(packed).remove(Bytes.EMPTY);
        PackedMap.view(packed).add(Bytes.of("new"));

        assertEquals(before, packed);
    }
}
