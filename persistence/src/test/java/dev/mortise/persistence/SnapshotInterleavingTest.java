package dev.mortise.persistence;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.ChangeLog;
import dev.mortise.engine.KeyLoader;
import dev.mortise.engine.LoadTarget;
import dev.mortise.engine.Replayer;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.rdb.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random commands run between single steps of a snapshot. */
class SnapshotInterleavingTest {
    private record Logged(int database, Request command) {}

    private static final class MemoryLog implements ChangeLog.Durable {
        final List<Logged> commands = new ArrayList<>();

        @Override
        public void append(int database, Request command) {
            commands.add(new Logged(database, command));
        }

        @Override
        public void endUnit() {}

        @Override
        public long position() {
            return commands.size();
        }
    }

    private final TestEngine live = new TestEngine();
    private final MemoryLog log = new MemoryLog();
    private RandomGenerator random;
    private int keyCount;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotEqualsTheCutAndWithTheLogEqualsTheLiveState(int seed) {
        random = new SplittableRandom(seed);
        keyCount = seed % 20 == 0 ? 8000 : 4 + seed; // The large runs split and merge index segments.
        live.engine.journal().attach(log);
        for (int round = 0; round < (keyCount > 100 ? 2 : 20); round++) {
            runCommands(3 * keyCount);
            if (random.nextInt(4) == 0) {
                abandonSnapshot();
            }
            checkOneSnapshot();
        }
        live.engine.close();
        assertEquals(List.of(), live.bags.faults);
        assertEquals(0, live.bags.live.size(), "objects that were never freed");
        assertTrue(live.engine.keyspace().ledger().usedMemory() < 4096, "memory that is still counted");
    }

    private void checkOneSnapshot() {
        Map<String, String> atCut = live.state();
        log.commands.clear();
        TestEngine restored = new TestEngine();
        KeyLoader loader = new KeyLoader(restored.engine, LoadTarget.of(restored.engine), true);
        ValueCodec codec = new ValueCodec(restored.engine.catalog().types().all());
        try (Snapshot snapshot = live.engine.beginSnapshot()) {
            do {
                runCommands(random.nextInt(8 + keyCount / 20));
            } while (snapshot.step(1 + random.nextInt(2 + keyCount / 50), key -> {
                runCommands(random.nextInt(8) == 0 ? 1 : 0); // The sink runs outside the lock.
                TypedValue<?> copy = codec.restore(Bytes.wrap(ValueCodec.dump(key.value(), RdbDialect.REDIS)));
                loader.add(new StoredKey(key.database(), key.key(), copy, key.deadline()), 0);
                loader.takeGroup().run();
            }));
        }
        assertEquals(atCut, restored.state());

        restored.now = live.now + 1_000_000;
        Replayer replayer = new Replayer(restored.engine);
        for (Logged logged : log.commands) {
            replayer.prepare(List.of(Request.of("SELECT", logged.database), logged.command), new long[2])
                    .run();
        }
        assertEquals(live.state(), restored.state());
    }

    private void abandonSnapshot() {
        try (Snapshot snapshot = live.engine.beginSnapshot()) {
            snapshot.step(2, key -> {});
            runCommands(10);
        }
    }

    private void runCommands(int count) {
        for (int i = 0; i < count; i++) {
            live.advance(random.nextInt(3));
            if (random.nextInt(200) == 0) {
                live.engine.expireKeys();
            }
            if (live.call(randomCommand().toArray()) instanceof CommandException error) {
                assertFalse(
                        error.getMessage().contains("failed")
                                || error.getMessage().startsWith("MISCONF"),
                        error.getMessage());
            }
        }
    }

    private List<Object> randomCommand() {
        String key = "k" + random.nextInt(keyCount);
        String other = "k" + random.nextInt(keyCount);
        String bag = random.nextBoolean() ? "FULL" : "BARE";
        int database = random.nextInt(TestEngine.DATABASES);
        int millis = random.nextInt(-5, 20 * keyCount);
        return switch (random.nextInt(30)) {
            case 0, 1 -> List.of("SET", key, "v".repeat(random.nextInt(60) == 0 ? 9000 : random.nextInt(40)));
            case 2 -> List.of("SET", key, random.nextInt(100), "PX", millis);
            case 3 -> List.of("SET", key, "kept", "KEEPTTL");
            case 4 -> List.of("APPEND", key, "a".repeat(random.nextInt(200)));
            case 5 -> List.of(random.nextBoolean() ? "INCRBY" : "INCRBYFLOAT", key, 3);
            case 6 -> List.of("MSET", key, 1, other, 2);
            case 7 -> List.of("DEL", key, other);
            case 8 -> List.of("PEXPIRE", key, millis);
            case 9 -> random.nextBoolean() ? List.of("PERSIST", key) : List.of("GETEX", key, "PX", millis);
            case 10 -> List.of(random.nextBoolean() ? "RENAME" : "RENAMENX", key, other);
            case 11, 12 -> List.of("COPY", key, other, "DB", database, "REPLACE");
            case 13 -> List.of("MOVE", key, database);
            case 14 -> List.of("SELECT", database);
            case 15 -> wholeDatabaseCommand(database);
            case 16 -> List.of(bag + ".STAMP", key);
            case 17 -> List.of(bag + ".FAIL", key);
            case 18, 19 -> List.of(bag + ".MOVE", key, other);
            case 20 -> List.of(bag + ".POP", key);
            case 21 ->
                List.of(
                        "RESTORE",
                        key,
                        Math.max(0, millis),
                        requireNonNullElse(live.call("DUMP", other), ""),
                        "REPLACE");
            default -> List.of(bag + ".ADD", key, random.nextInt(100));
        };
    }

    private List<Object> wholeDatabaseCommand(int database) {
        return switch (random.nextInt(keyCount)) {
            case 0 -> List.of("FLUSHDB");
            case 1 -> List.of("FLUSHALL");
            default -> List.of("SWAPDB", database, random.nextInt(TestEngine.DATABASES));
        };
    }
}
