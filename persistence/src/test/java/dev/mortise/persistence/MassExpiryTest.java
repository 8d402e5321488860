package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.engine.keyspace.Database;
import org.junit.jupiter.api.Test;

class MassExpiryTest {
    private static final int KEYS = 120_000;

    private final TestEngine live = new TestEngine();

    @Test
    void eachStepIsShortAndTheStepsMissNoKey() {
        for (int i = 0; i < KEYS; i++) {
            live.call("SET", "k" + i, "v", "PX", i % 10 == 0 ? 5000 : 1000);
        }
        Database database = live.engine.keyspace().database(0);

        for (long left : new long[] {KEYS / 10, 0}) {
            live.advance(3000);
            long before = database.size();
            while (database.sweepNextZone(live.now, key -> database.remove(key, Database.hash(key.key())))) {
                assertTrue(before - database.size() <= 512);
                before = database.size();
            }
            assertEquals(left, database.size());
        }
    }
}
