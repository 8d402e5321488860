package dev.mortise.structures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds both structures against a sorted list. */
class ScoredMembersTest {
    private record Entry(double score, Bytes member) {}

    private static final Comparator<Entry> ORDER =
            Comparator.comparingDouble(Entry::score).thenComparing(Entry::member);

    /** A structure with its model. */
    private static final class Pair {
        final ScoredMembers actual;
        final List<Entry> sorted;
        final Map<Bytes, Double> scores;

        Pair(ScoredMembers actual, List<Entry> sorted, Map<Bytes, Double> scores) {
            this.actual = actual;
            this.sorted = new ArrayList<>(sorted);
            this.scores = new HashMap<>(scores);
        }

        int position(double score, Bytes member) {
            int found = Collections.binarySearch(sorted, new Entry(score, member), ORDER);
            return found < 0 ? -found - 1 : found;
        }

        double forget(Bytes member) {
            Double old = scores.remove(member);
            return old == null ? Double.NaN : sorted.remove(position(old, member)).score;
        }

        void put(Bytes member, double score) {
            assertEquals(forget(member), actual.put(member, score));
            sorted.add(position(score, member), new Entry(score, member));
            scores.put(member, score);
        }

        void removeRange(int from, int to) {
            actual.removeRange(from, to);
            sorted.subList(from, to).forEach(entry -> scores.remove(entry.member));
            sorted.subList(from, to).clear();
        }

        void checkAll() {
            assertEquals(sorted.size(), actual.size());
            if (actual instanceof ScoreTree tree) {
                tree.checkInvariants();
            }
            ScoreCursor cursor = sorted.isEmpty() ? null : actual.at(sorted.size() - 1);
            for (int rank = sorted.size() - 1; rank >= 0; rank--, cursor.move(-1)) {
                assertEquals(sorted.get(rank), new Entry(cursor.score(), cursor.member()));
            }
            Map<Bytes, Double> scanned = new HashMap<>();
            long next = 0;
            do {
                next = actual.scan(next, 500, scanned::put);
            } while (next != 0);
            assertEquals(scores, scanned);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "false, 40, 5, 10",
        "false, 200, 1000, 3",
        "true, 50, 3, 10",
        "true, 30000, 1, 60",
        "true, 30000, 100000, 8",
        "true, 12000, 50, 1500"
    })
    void randomChangesAgreeWithTheModelAndSpareCopies(boolean tree, int memberCount, int scoreCount, int maxPadding) {
        RandomGenerator random = new SplittableRandom(memberCount + scoreCount);
        Pair pair = new Pair(tree ? new ScoreTree() : PackedScores.empty(), List.of(), Map.of());
        List<Pair> copies = new ArrayList<>();
        for (int phase = 0; phase < 12; phase++) {
            int putShare = phase % 4 < 2 ? 9 : 1;
            for (int step = 0; step < Math.max(500, memberCount / 2); step++) {
                int number = random.nextInt(memberCount);
                Bytes member = number == 0 ? Bytes.EMPTY : Bytes.of("p".repeat(number * 31 % maxPadding) + number);
                change(pair, member, random.nextInt(scoreCount), random.nextInt(10) < putShare, random);
            }
            if (phase % 4 == 3) {
                pair.removeRange(Math.min(phase / 4, pair.sorted.size()), pair.sorted.size());
            }
            Pair copy = new Pair(pair.actual.copy(), pair.sorted, pair.scores);
            copies.add(phase % 2 == 0 ? copy : pair);
            pair = phase % 2 == 0 ? pair : copy;
        }
        pair.checkAll();
        copies.forEach(Pair::checkAll);
    }

    private static void change(Pair pair, Bytes member, double score, boolean put, RandomGenerator random) {
        Double known = pair.scores.get(member);
        assertEquals(known == null ? ScoredMembers.ABSENT : pair.position(known, member), pair.actual.rank(member));
        assertEquals(pair.position(score, member), pair.actual.countBefore(score, member));
        if (put) {
            pair.put(member, score);
        } else if (random.nextInt(300) == 0) {
            int from = random.nextInt(pair.sorted.size() + 1);
            pair.removeRange(from, Math.min(pair.sorted.size(), from + random.nextInt(300)));
        } else {
            assertEquals(pair.forget(member), pair.actual.remove(member));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void entriesThatArriveInOrderFillTheirLeaves(int direction) {
        ScoreTree tree = new ScoreTree();
        IntStream.range(0, 50_000).forEach(i -> tree.put(Bytes.of(100_000_000 + i), direction * i));
        assertTrue(tree.memory() / 50_000 < 38, () -> tree.memory() / 50_000 + " bytes an entry");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 300, 5000})
    void aBatchOfScoresIsAsOneByOne(int size) {
        RandomGenerator random = new SplittableRandom(size);
        ScoreTree tree = new ScoreTree();
        IntStream.range(0, size).forEach(i -> tree.put(Bytes.of(2L * i), i / 3.0));
        for (int round = 0; round < 130; round++) {
            int start = random.nextInt(2 * size + 1);
            int stride = random.nextInt(4); // The same member again, neighbours, and absent ones between them.
            Bytes[] members = IntStream.range(0, round)
                    .mapToObj(i -> Bytes.of(random.nextInt(8) == 0 ? random.nextInt(2 * size + 1) : start + i * stride))
                    .toArray(Bytes[]::new);
            double[] scores = new double[members.length];
            tree.scores(members, members.length, scores);
            assertArrayEquals(Stream.of(members).mapToDouble(tree::score).toArray(), scores);
        }
        IntStream.range(0, size)
                .forEach(rank -> assertEquals(Bytes.of(2L * rank), tree.at(rank).member()));
    }

    @Test
    void aPackedViewIsNotChangedInPlace() {
        PackedScores first = PackedScores.empty();
        first.put(Bytes.of("a"), 1);
        Bytes bytes = first.bytes().copy();
        PackedScores.view(bytes).put(Bytes.of("a"), 2);
        PackedScores.view(bytes).remove(Bytes.of("a"));
        assertEquals(first.bytes(), bytes);
    }

    @Test
    void aMemberMayBeMovedThroughItsOwnView() {
        for (ScoredMembers members : List.of(PackedScores.empty(), new ScoreTree())) {
            List.of("a", "bb", "ccc").forEach(name -> members.put(Bytes.of(name), name.length()));
            members.put(members.at(0).member(), 9);
            assertEquals(Bytes.of("a"), members.at(2).member());
        }
    }

    @Test
    void longMemberLeavesNoRoomForACrowd() {
        ScoreTree tree = new ScoreTree();
        tree.put(Bytes.wrap(new byte[100_000]), 0);
        IntStream.rangeClosed(1, 2000).forEach(i -> tree.put(Bytes.of(i), i));
        tree.checkInvariants();
        assertEquals(2000, tree.rank(Bytes.of(2000)));
    }
}
