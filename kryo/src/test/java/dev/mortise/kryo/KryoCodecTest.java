package dev.mortise.kryo;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import com.sun.management.ThreadMXBean;
import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.rdb.ModuleValues;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Each use that goes wrong with plain Kryo. */
@SuppressWarnings("SameNameButDifferent") // Two versions of the same classes.
class KryoCodecTest {
    enum Colour {
        RED,
        GREEN {}
    }

    record Point(int x, String label) {}

    sealed interface Figure permits Circle, Line {}

    record Circle(Point centre, double radius) implements Figure {}

    record Line(List<Point> points) implements Figure {}

    record Box<T>(T content) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Everything(
            UUID id,
            EnumMap<Colour, Long> counts,
            EnumSet<Colour> colours,
            List<String> fixed,
            Set<Integer> set,
            Map<String, List<Figure>> figures,
            Box<Optional<Instant>> box,
            BigDecimal price,
            Bytes bytes,
            LocalDate day,
            char letter,
            SortedMap<String, Float> sorted) {}

    static final class Arrayed {
        long[][] matrix = {{1, Long.MIN_VALUE}, {}};
        Point[] points = {null, new Point(1, "\ud800")};
        byte[] raw = {1, 2};
        AtomicLong counter = new AtomicLong();
        AtomicLong sameCounter = counter;
        List<String> names = new ArrayList<>();
        List<String> sameNames = names;
        final NavigableSet<String> descending = new TreeSet<>(Comparator.reverseOrder());
        final Map<String, Integer> recent = new LinkedHashMap<>(4, 0.75f, true);
        Box<Box<Integer>> nested = new Box<>(new Box<>(1));
        transient Object cache = "fresh";
    }

    private static final Everything SAMPLE = new Everything(
            new UUID(1, -2),
            new EnumMap<>(Map.of(Colour.GREEN, 7L)),
            EnumSet.noneOf(Colour.class),
            List.of("a", ""),
            new HashSet<>(Set.of(5, -900)),
            Map.of("f", Arrays.asList(new Circle(new Point(1, null), 2.5), null, new Line(List.of()))),
            new Box<>(Optional.of(Instant.ofEpochSecond(5, 6))),
            new BigDecimal("1.50"),
            Bytes.of("é"),
            LocalDate.of(2027, 1, 2),
            'x',
            Collections.unmodifiableSortedMap(new TreeMap<>(Map.of("k", 1f))));

    private static <T> DataType<T> type(KryoCodec<T> codec) {
        return DataType.<T>of("kryo-test", () -> null).memory(value -> 0).codec(codec);
    }

    private static <T> Opaque save(Class<T> type, T value) {
        return ModuleValues.seal(new TypedValue<>(type(KryoCodec.of(type)), value));
    }

    private static <T> T load(Class<T> type, Opaque saved) {
        return type.cast(ModuleValues.open(type(KryoCodec.of(type)), saved).value());
    }

    private static void assertRefused(Class<? extends RuntimeException> kind, String cause, Executable action) {
        String message = assertThrows(kind, action).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void classesOfTheJdkComeBackEqualAndSaveTheSameAgain() {
        Everything loaded = load(Everything.class, save(Everything.class, SAMPLE));
        assertEquals(SAMPLE, loaded);
        assertEquals(save(Everything.class, SAMPLE), save(Everything.class, loaded));
        assertThrows(UnsupportedOperationException.class, () -> loaded.fixed().add("b"));
    }

    @Test
    void sharedObjectsStayShared() {
        Arrayed value = new Arrayed();
        value.counter.set(3);
        value.cache = "stale";
        value.descending.addAll(List.of("a", "b"));
        Arrayed loaded = load(Arrayed.class, save(Arrayed.class, value));
        assertSame(loaded.names, loaded.sameNames);
        Stream.of("a", "b", "a").forEach(key -> loaded.recent.put(key, 1));
        assertEquals(List.of("b", "a"), List.copyOf(loaded.recent.keySet()));
        assertEquals(value.nested, loaded.nested);
        assertSame(loaded.counter, loaded.sameCounter);
        assertEquals(List.of(3L, "b", "fresh"), List.of(loaded.counter.get(), loaded.descending.first(), loaded.cache));
        assertArrayEquals(
                new Object[] {value.matrix, value.points, value.raw},
                new Object[] {loaded.matrix, loaded.points, loaded.raw});
    }

    @Test
    @SuppressWarnings("JdkObsolete")
    void aMillionElementsOfALinkedListLoad() {
        Line line = new Line(IntStream.range(0, 1_000_000)
                .mapToObj(x -> new Point(x, null))
                .collect(Collectors.toCollection(LinkedList::new)));
        assertEquals(line, load(Line.class, save(Line.class, line)));
    }

    record Node(long value, Node next) {}

    record Chain(Map<String, List<Node>> heads) {}

    record Loose(List<Object> things) {}

    record Foreign(StringBuilder text) {}

    static final class Unmakeable {
        final int size;

        Unmakeable(int size) {
            this.size = size;
        }
    }

    @Test
    void whatCannotBeSavedIsRefusedBeforeThereIsData() {
        Map.of(
                        Chain.class,
                        "Chain.heads[][].next: Node contains itself",
                        Loose.class,
                        "Loose.things[]: a field of type Object",
                        Foreign.class,
                        "Foreign.text: java.lang.StringBuilder",
                        Unmakeable.class,
                        "constructor without parameters")
                .forEach((type, cause) ->
                        assertRefused(IllegalArgumentException.class, cause, () -> KryoCodec.of(type)));
    }

    record Grown(List<String> tags, String label, long added, int x) {}

    static final class GrownClass {
        int added = 42;
        int x;
        String label;
    }

    record Renamed(int y, String label) {}

    record Retyped(long x, String label) {}

    record Shrunk(int x) {}

    @Test
    void addedFieldsLoad() {
        Opaque saved = save(Point.class, new Point(7, "p"));
        assertEquals(new Grown(List.of(), "p", 0, 7), load(Grown.class, saved));
        GrownClass loaded = load(GrownClass.class, saved);
        assertEquals(List.of(42, 7, "p"), List.of(loaded.added, loaded.x, loaded.label));
    }

    @Test
    void otherChangesAreRefusedByName() {
        Opaque saved = save(Point.class, new Point(7, "p"));
        Map.of(
                        Renamed.class,
                        "\"Renamed.x\" was saved as \"int\", and is gone",
                        Retyped.class,
                        "and is now \"long\"",
                        Shrunk.class,
                        "\"Shrunk.label\"")
                .forEach((type, cause) -> assertRefused(MalformedDataException.class, cause, () -> load(type, saved)));
    }

    @Test
    void migrationsChain() {
        KryoCodec<Renamed> second =
                KryoCodec.of(Point.class).migrateTo(Renamed.class, old -> new Renamed(old.x(), old.label()));
        DataType<Shrunk> third = type(second.migrateTo(Shrunk.class, old -> new Shrunk(old.y())));
        assertEquals(2, third.version());
        assertEquals(
                new Shrunk(7),
                ModuleValues.open(third, save(Point.class, new Point(7, "p"))).value());
        assertEquals(
                new Shrunk(8),
                ModuleValues.open(third, ModuleValues.seal(new TypedValue<>(type(second), new Renamed(8, ""))))
                        .value());
    }

    static final class Reordered {
        enum Colour {
            BLUE,
            GREEN
        }

        sealed interface Figure permits Dot, Line, Circle {}

        record Dot() implements Figure {}

        record Line(List<Point> points) implements Figure {}

        record Circle(double radius, Point centre) implements Figure {}
    }

    @Test
    void subclassesAndConstantsAreKnownByName() {
        assertEquals(
                new Reordered.Circle(2, new Point(1, "")),
                load(Reordered.Figure.class, save(Figure.class, new Circle(new Point(1, ""), 2))));
        assertEquals(Reordered.Colour.GREEN, load(Reordered.Colour.class, save(Colour.class, Colour.GREEN)));
        assertRefused(
                MalformedDataException.class,
                "\"RED\" of Colour is gone",
                () -> load(Reordered.Colour.class, save(Colour.class, Colour.RED)));
    }

    /** A value of the class's schema with any data. */
    private static Opaque forged(Class<?> type, byte[] data) {
        DataType<Object> forger = DataType.of("kryo-test", Object::new)
                .memory(value -> 0)
                .codec(
                        0,
                        (value, out) -> {
                            out.writeBytes(Schema.of(type).text());
                            out.writeBytes(Bytes.wrap(data));
                        },
                        in -> in);
        return ModuleValues.seal(new TypedValue<>(forger, ""));
    }

    @Test
    void hugeLengthsAllocateNothing() {
        for (Class<?> type : List.of(Point[].class, byte[].class, String.class, BigInteger.class)) {
            Opaque saved = forged(type, new byte[] {1, -1, -1, -1, -1, 3});
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadAllocatedBytes();
            assertThrows(MalformedDataException.class, () -> load(type, saved));
            assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 50_000_000, type.getName());
        }
    }

    @Test
    void damagedDataIsRefusedOrSavesAgain() {
        Output out = new Output(256, -1);
        Kryo kryo = new Kryo();
        kryo.setReferences(true);
        Schema.of(Everything.class).root().writeValue(kryo, out, SAMPLE);
        DataType<Everything> type = type(KryoCodec.of(Everything.class));
        assertEquals(
                SAMPLE,
                ModuleValues.open(type, forged(Everything.class, out.toBytes())).value());
        Random random = new Random(6);
        for (int round = 0; round < 3000; round++) {
            byte[] data = out.toBytes();
            data[random.nextInt(data.length)] = (byte) random.nextInt(random.nextBoolean() ? 12 : 256);
            TypedValue<?> loaded;
            try {
                loaded = ModuleValues.open(type, forged(Everything.class, data));
            } catch (MalformedDataException e) {
                assertFalse(e.getMessage().contains("heap"), e.getMessage());
                continue;
            }
            assertEquals(loaded, ModuleValues.open(type, ModuleValues.seal(loaded)));
        }
    }
}
