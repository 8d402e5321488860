package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreTreeBuilderTest {
    private record Entry(Bytes member, double score) {}

    private final ScoreTreeBuilder builder = new ScoreTreeBuilder(member -> {
        throw new IllegalArgumentException(member.toString());
    });

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 60, 3000, 20_000})
    void theTreeHasTheEntriesAndTakesWrites(int count) {
        Random random = new Random(count);
        List<Entry> entries = IntStream.range(0, count)
                .mapToObj(i -> new Entry(
                        Bytes.of(i + "x".repeat(random.nextInt(1 << random.nextInt(12)))),
                        random.nextInt(1 + count / 40)))
                .sorted(Comparator.comparingDouble(Entry::score)
                        .thenComparing(Entry::member)
                        .reversed())
                .toList();
        entries.forEach(entry -> assertTrue(builder.add(entry.member, entry.score)));
        ScoreTree tree = builder.build();
        tree.checkInvariants();
        for (int i = 0; i < count; i++) {
            assertEquals(count - 1 - i, tree.rank(entries.get(i).member));
        }
        entries.forEach(entry -> assertEquals(
                entry.score,
                random.nextBoolean() ? tree.remove(entry.member) : tree.put(entry.member, random.nextInt(9))));
        tree.checkInvariants();
    }

    @Test
    void anEntryOutOfOrderIsNotTaken() {
        assertTrue(builder.add(Bytes.of("b"), 1));
        assertFalse(builder.add(Bytes.of("c"), 1));
        assertFalse(builder.add(Bytes.of("a"), 2));
        assertEquals(1, builder.build().size());
    }

    @Test
    void aMemberThatComesTwiceIsReported() {
        IntStream.range(0, 500).forEach(i -> builder.add(Bytes.of(i), -i));
        builder.add(Bytes.of(7), -500);
        assertEquals(
                "7",
                assertThrows(IllegalArgumentException.class, builder::build).getMessage());
    }
}
