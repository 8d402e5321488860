package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final int KEYS = 120_000;

    private final TestEngine live = new TestEngine();

    private void fillAndKeepOneIn(int kept) {
        Random random = new Random(kept);
        for (int i = 0; i < KEYS; i++) {
            live.call("SET", "k" + i, i + "v".repeat(150), "PX", 1000 + random.nextInt(1000));
        }
        live.call("HSETEX", "hash", "PX", 1000, "FIELDS", 1, "f", "v".repeat(60));
        IntStream.range(0, KEYS).filter(i -> random.nextInt(kept) != 0).forEach(i -> live.call("DEL", "k" + i));
    }

    private void compactFully() {
        for (int run = 0; live.engine.compact(); run++) {
            assertTrue(run < 100, "it does not come to an end");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 3000})
    void survivorsMoveTogetherAndStillExpire(int kept) {
        fillAndKeepOneIn(kept);
        ValueLedger ledger = live.engine.keyspace().ledger();
        Map<String, String> before = live.state();
        assertTrue(ledger.unusedPageMemory() > 12_000_000);

        compactFully();
        assertTrue(
                ledger.unusedPageMemory() < Math.max(1_000_000, ledger.usedMemory()),
                () -> ledger.unusedPageMemory() + " bytes");
        assertEquals(before, live.state());
        before.keySet().forEach(key -> assertEquals(1L, live.call("EXISTS", key.substring("0/".length()))));

        live.advance(2000);
        live.engine.expireAllKeys();
        assertEquals(0L, live.call("DBSIZE"));
    }

    @Test
    void aSnapshotSeesEveryKeyOnce() {
        fillAndKeepOneIn(10);
        List<String> seen = new ArrayList<>();
        try (Snapshot snapshot = live.engine.beginSnapshot()) {
            while (snapshot.step(5000, key -> seen.add("0/" + key.key()))) {
                compactFully();
            }
        }
        assertEquals(List.copyOf(live.state().keySet()), seen.stream().sorted().toList());
    }
}
