package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.rdb.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot and a large sorted set share their nodes, and neither sees the other's use of them. */
class SortedSetSnapshotTest {
    private static final int SIZE = 20_000;

    private final TestEngine live = new TestEngine();
    private final TestEngine neverSaved = new TestEngine();
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "true, true"})
    void writesLeaveTheSnapshotIntact(boolean beforeTheKeyIsReached, boolean whileItIsSaved) {
        for (int i = 0; i < SIZE; i++) {
            write("ZADD", "set", random.nextInt(SIZE), "member" + i);
        }
        Object atCut = live.call("DUMP", "set");

        List<Bytes> saved = new ArrayList<>();
        try (Snapshot snapshot = live.engine.beginSnapshot()) {
            if (beforeTheKeyIsReached) {
                changeTheSet();
            }
            snapshot.forEach(key -> {
                if (whileItIsSaved) { // The sink runs outside the lock.
                    changeTheSet();
                }
                saved.add(Bytes.wrap(ValueCodec.dump(key.value(), RdbDialect.REDIS)));
            });
        }

        assertTrue(List.of(atCut).equals(saved), "the snapshot holds the set as it was");
        assertFalse(atCut.equals(live.call("DUMP", "set")), "the set has changed");
        assertTrue(neverSaved.state().equals(live.state()), "the set has every change");
    }

    /** Enough to split and merge leaves all over the tree. */
    private void changeTheSet() {
        for (int i = 0; i < 2000; i++) {
            int place = random.nextInt(SIZE);
            switch (random.nextInt(5)) {
                case 0 -> write("ZINCRBY", "set", random.nextInt(-SIZE, SIZE), "member" + place);
                case 1 -> write("ZREM", "set", "member" + place);
                case 2 -> write("ZREMRANGEBYRANK", "set", place, place + random.nextInt(40));
                case 3 -> write("ZPOPMIN", "set");
                default -> write("ZADD", "set", place % 10 * 1000, "new" + place);
            }
        }
    }

    private void write(Object... words) {
        assertEquals(neverSaved.call(words), live.call(words));
    }
}
