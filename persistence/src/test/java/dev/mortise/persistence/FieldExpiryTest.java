package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.rdb.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields expire as the clock advances, in a hash that is inline, one that is packed, and a table. */
@ParameterizedClass
@ValueSource(ints = {6, 120, 6000})
class FieldExpiryTest {
    private final TestEngine live = new TestEngine();
    private final long start = live.now;
    private final long size;

    /** A third of the fields has 10 ms to live, and another third 20 ms. */
    FieldExpiryTest(int size) {
        this.size = size;
        for (int i = 0; i < size; i++) {
            live.call("HSET", "hash", "field" + i, "value" + i);
            if (i % 3 > 0) {
                live.call("HPEXPIRE", "hash", i % 3 * 10, "FIELDS", 1, "field" + i);
            }
        }
    }

    @Test
    void fieldGoesOnceItsDeadlineHasPassed() {
        live.now = start + 10;
        assertEquals(size, live.call("HLEN", "hash"));

        live.now = start + 11;
        assertEquals(size * 2 / 3, live.call("HLEN", "hash"));
        assertEquals(List.of(-1L, -2L, 9L), live.call("HPTTL", "hash", "FIELDS", 3, "field0", "field1", "field2"));
        assertEquals(List.of(1L), live.call("HTTL", "hash", "FIELDS", 1, "field2"));
    }

    @Test
    void fieldsGoInTheBackgroundAndTheLastTakesTheKey() {
        Map<String, String> before = live.state();
        live.now = start + 21;
        live.engine.expireKeys();
        assertNotEquals(before, live.state());

        for (int i = 0; i < size; i += 3) {
            live.call("HPEXPIRE", "hash", 5, "FIELDS", 1, "field" + i);
        }
        live.advance(6);
        live.engine.expireKeys();
        assertEquals(Map.of(), live.state());
    }

    @Test
    void settingAFieldDropsItsDeadlineAndCountingKeepsIt() {
        live.call("HSET", "hash", "field1", 1);
        live.call("HSETEX", "hash", "KEEPTTL", "FIELDS", 1, "field2", 1);
        live.call("HINCRBY", "hash", "field2", 1);
        live.call("HINCRBYFLOAT", "hash", "field2", 1);

        assertEquals(List.of(-1L, 20L), live.call("HPTTL", "hash", "FIELDS", 2, "field1", "field2"));
    }

    @Test
    void copyHasDeadlinesOfItsOwn() {
        live.call("COPY", "hash", "changed");
        live.call("COPY", "hash", "shared");
        live.call("HPERSIST", "changed", "FIELDS", 1, "field1");
        live.now = start + 21;

        assertEquals(size / 3, live.call("HLEN", "hash"));
        assertEquals(size / 3, live.call("HLEN", "shared"));
        assertEquals(size / 3 + 1, live.call("HLEN", "changed"));
    }

    @Test
    void snapshotKeepsTheFieldsThatExpireWhileItRuns() {
        Object atCut = live.call("DUMP", "hash");
        List<Bytes> saved = new ArrayList<>();

        try (Snapshot snapshot = live.engine.beginSnapshot()) {
            live.now = start + 11;
            live.engine.expireKeys();
            snapshot.forEach(key -> {
                live.now = start + 21;
                live.call("HSET", "hash", "field0", "VALUE0");
                saved.add(Bytes.wrap(ValueCodec.dump(key.value(), RdbDialect.REDIS)));
            });
        }

        assertTrue(List.of(atCut).equals(saved), "the snapshot holds the hash as it was");
        assertEquals(size / 3, live.call("HLEN", "hash"));
    }
}
