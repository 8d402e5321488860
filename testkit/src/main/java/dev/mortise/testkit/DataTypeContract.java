package dev.mortise.testkit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mortise.api.CommandFlag;
import dev.mortise.api.RedisModule;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.LoadedModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * The tests that every type must pass. A subclass gives the module and a way to make random changes.
 *
 * <pre>{@code
 * class CounterTest extends DataTypeContract {
 *     protected RedisModule module() {
 *         return new CounterModule();
 *     }
 *
 *     protected void mutate(TestClient client, String key, RandomGenerator random) {
 *         client.call("COUNTER.ADD", key, random.nextInt(100));
 *     }
 * }
 * }</pre>
 *
 * <p>A failure prints its seed and the fewest commands that were found to show it. The system properties {@code mortise.seed} and
 * {@code mortise.scripts} choose the first seed and how many to try: by default 1 and 3.
 */
public abstract class DataTypeContract {
    private static final String NO_LOG = "appendonly no";

    private final long firstSeed = Long.getLong("mortise.seed", 1);
    private final int scriptCount = Integer.getInteger("mortise.scripts", 3);
    private final Map<Long, Script> scripts = new HashMap<>();

    /** For subclasses. */
    protected DataTypeContract() {}

    /** Returns a new instance of the module. */
    protected abstract RedisModule module();

    /** Makes one random change to a key, which may be absent. Over many calls it should use every write command and option. */
    protected abstract void mutate(TestClient client, String key, RandomGenerator random);

    /**
     * Runs the reads whose replies must be the same for equal values. By default these are the module's reads that can do with a key
     * alone, with the key and {@code 10}, or with the key and {@code 0 -1}.
     */
    protected void read(TestClient client, String key) {
        LoadedModule declared = Catalog.declare(module(), "", List.of(), setting -> {});
        declared.release();
        for (Command command : declared.commands()) {
            if (command.flags().contains(CommandFlag.READONLY)
                    && !command.flags().contains(CommandFlag.BLOCKING)
                    && command.startsWithKey()) {
                Stream.of(List.of(key), List.of(key, 10), List.of(key, 0, -1))
                        .filter(arguments -> command.acceptsWordCount(command.nameWords() + arguments.size()))
                        .limit(1)
                        .forEach(arguments -> client.call(Stream.concat(
                                        Stream.of(command.name()
                                                .toUpperCase(Locale.ROOT)
                                                .split("\\|")),
                                        arguments.stream())
                                .toArray()));
            }
        }
    }

    /** Whether equal values are saved as equal bytes, which are then compared too. If not, {@link #read} must show the whole value. */
    protected boolean savesInFixedOrder() {
        return true;
    }

    /** Lines of a config file for the servers, such as a low threshold that short scripts can cross. */
    protected List<String> settings() {
        return List.of();
    }

    /** How many times {@link #mutate} is called for one script. */
    protected int changesPerScript() {
        return 100;
    }

    /** Where a sample of each version of the type is written, to be committed and loaded by all later versions. */
    protected Path sampleDirectory() {
        return Path.of(System.getProperty("mortise.samples", "src/test/samples"));
    }

    @Test
    final void survivesASave() {
        check(RecoveryChecks::dump, NO_LOG);
    }

    @Test
    final void survivesARewriteAsASnapshot() {
        check((trial, script) -> RecoveryChecks.rewrite(trial, script, "the codec"));
    }

    @Test
    final void survivesARewriteAsCommands() {
        check(
                (trial, script) -> RecoveryChecks.rewrite(trial, script, "the type's rewrite(...), if it has one"),
                "aof-use-rdb-preamble no");
    }

    @Test
    final void survivesAReplay() {
        Script first = script(firstSeed);
        // Once, the real clock moves on to another second, for a handler that reads it behind the API's back.
        check((trial, script) -> RecoveryChecks.replay(trial, script, () -> {
            for (long second = System.currentTimeMillis() / 1000;
                    script.equals(first) && System.currentTimeMillis() / 1000 == second; ) {
                LockSupport.parkNanos(5_000_000);
            }
        }));
    }

    @Test
    final void survivesDumpAndRestore() {
        check(RecoveryChecks::dumpAndRestore, NO_LOG);
    }

    @Test
    final void copiesAreIndependent() {
        check(OwnershipChecks::copyIsolation, NO_LOG);
    }

    @Test
    final void snapshotIgnoresLaterWrites() {
        check(RecoveryChecks::snapshotDuringWrites, NO_LOG);
    }

    @Test
    final void truncatedInputIsRefused() {
        check(RecoveryChecks::truncatedInput, NO_LOG);
    }

    @Test
    final void memoryEstimateIsNearTheTruth() {
        check(firstSeed, MemoryCheck::run, NO_LOG);
    }

    @Test
    final void eachValueIsFreedOnce() {
        check(OwnershipChecks::freeRunsOnce, NO_LOG);
    }

    @Test
    final void readsChangeNothing() {
        seeds().forEach(seed -> {
            Failure failure = failure(seed, OwnershipChecks::readsChangeNothing, NO_LOG);
            if (failure != null) {
                throw failure.shrunk();
            }
        });
    }

    @Test
    final void earlierVersionsLoad() throws IOException {
        Samples samples = new Samples(sampleDirectory(), getClass().getSimpleName());
        check(firstSeed, RecoveryChecks::dumpAndRestore, NO_LOG); // A faulty codec must leave no sample.
        try (Trial trial = new Trial(this, NO_LOG)) {
            trial.run(script(firstSeed));
            assertFalse(
                    trial.presentKeys().isEmpty(),
                    "mutate(...) has left no value at the keys that it was given. Its commands were:\n"
                            + script(firstSeed));
            samples.keep(trial, trial.presentKeys().getFirst());
        }
        for (Path file : samples.all()) {
            List<String> text = Files.readAllLines(file);
            check(firstSeed, (trial, script) -> Samples.check(trial, script, file, text), NO_LOG);
        }
    }

    private Script script(long seed) {
        return scripts.computeIfAbsent(seed, absent -> {
            try (Trial trial = new Trial(this, NO_LOG)) {
                return trial.record(seed);
            }
        });
    }

    private void check(BiConsumer<Trial, Script> property, String... settings) {
        seeds().forEach(seed -> check(seed, property, settings));
    }

    private LongStream seeds() {
        return LongStream.range(firstSeed, firstSeed + scriptCount);
    }

    private void check(long seed, BiConsumer<Trial, Script> property, String... settings) {
        Failure failure = failure(seed, property, settings);
        if (failure != null) {
            // An unlogged change upsets every comparison, and the message would mislead.
            Failure unlogged = failure(seed, OwnershipChecks::readsChangeNothing, NO_LOG);
            assumeTrue(
                    unlogged == null || !unlogged.message().contains("without being logged"),
                    "readsChangeNothing must pass first");
            throw failure.shrunk();
        }
    }

    private @Nullable Failure failure(long seed, BiConsumer<Trial, Script> property, String... settings) {
        return Failure.of(seed, script(seed), script -> {
            try (Trial trial = new Trial(this, settings)) {
                property.accept(trial, script);
            }
        });
    }
}
