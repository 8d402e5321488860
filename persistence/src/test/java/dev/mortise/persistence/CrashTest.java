package dev.mortise.persistence;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.aof.AofBatch;
import dev.mortise.api.spi.Request;
import dev.mortise.persistence.disk.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dcrash.cuts=50} tries more outcomes of each power cut. */
class CrashTest {
    private static final int CUTS = Integer.getInteger("crash.cuts", 2);
    private static final int STEPS_WATCHED_AFTER_A_FAILURE = 6;

    private record Aftermath(String when, SimulatedDisk disk, long promised) {
        void check() {
            long found = assertDoesNotThrow(() -> Lifetime.recover(disk), when);
            assertTrue(found >= promised, () -> when + ": found " + found + " transactions of " + promised);
        }
    }

    /** A lifetime, and what failures during it would have left. */
    private static final class Trial {
        final SimulatedDisk disk = new SimulatedDisk();
        final List<Aftermath> aftermaths = new ArrayList<>();
        final Lifetime lifetime;
        final Random random;
        int steps;

        Trial(String policy, int seed) {
            lifetime = new Lifetime(disk, policy);
            random = new Random(seed);
        }

        void capture(String when, int cuts) {
            Lifetime.Promise promise = lifetime.promise();
            aftermaths.add(new Aftermath("a crash " + when, disk.afterCrash(), promise.afterCrash()));
            for (int i = 0; i < cuts; i++) {
                aftermaths.add(
                        new Aftermath("a power cut " + when, disk.afterPowerCut(random), promise.afterPowerCut()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"always", "everysec"})
    void aCrashOrAPowerCutAtAnyStepKeepsWhatWasPromised(String policy) {
        Trial trial = new Trial(policy, 1);
        trial.disk.failWhen(step -> {
            trial.capture("before step " + trial.steps++ + ", " + step, CUTS);
            return false;
        });
        trial.lifetime.run();
        trial.capture("after the stop", CUTS);
        assertTrue(trial.steps > 100);
        trial.aftermaths.forEach(Aftermath::check);
    }

    @Test
    void aPowerCutDuringRecoveryKeepsWhatWasPromised() {
        Trial trial = new Trial("always", 2);
        trial.disk.failWhen(step -> {
            if (trial.steps++ % 5 == 0 || step.endsWith("incr.aof")) {
                trial.capture("before " + step, 1);
            }
            return false;
        });
        trial.lifetime.run();
        for (Aftermath first : trial.aftermaths) {
            List<Aftermath> second = new ArrayList<>();
            first.disk.failWhen(step -> !second.add(new Aftermath(
                    first.when + ", and another before " + step,
                    first.disk.afterPowerCut(trial.random),
                    first.promised)));
            first.check();
            second.forEach(Aftermath::check);
        }
    }

    @Test
    void aPowerCutWhileASingleFileLogIsCarriedOverNeedsNoOperator() throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        AofBatch log = new AofBatch();
        log.append(0, Request.of("SCRIPT", "LOAD", "return 1"));
        log.append(0, Request.of("MSET", "a", 1, "b", 1, "padding", Lifetime.PADDING));
        DurableFiles files = new DurableFiles(disk);
        files.createDirectory(Path.of("/data"));
        files.write(
                Path.of("/data/appendonly.aof"), out -> out.write(log.seal(0, 0).toArray()));
        List<Aftermath> aftermaths = new ArrayList<>();
        Random random = new Random(1);
        disk.failWhen(step -> !aftermaths.add(new Aftermath("before " + step, disk.afterPowerCut(random), 1)));
        assertEquals(1, Lifetime.recover(disk));
        aftermaths.forEach(Aftermath::check);
    }

    /** The runs spend their time waiting for retries, so several go at once. */
    @Test
    void theServerRecoversFromTheFailureOfAnyStepAndKeepsWhatItPromised() throws Exception {
        Trial faultless = new Trial("always", 0);
        faultless.disk.failWhen(step -> faultless.steps++ < 0);
        faultless.lifetime.run();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<Object> run : threads.invokeAll(IntStream.range(0, faultless.steps)
                    .mapToObj(step -> Executors.callable(() -> runFailingAt(step)))
                    .toList())) {
                run.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static void runFailingAt(int failing) {
        Trial trial = new Trial("always", failing);
        List<String> failed = new ArrayList<>();
        trial.disk.failWhen(step -> {
            int since = trial.steps++ - failing;
            if (since > 0 && since <= STEPS_WATCHED_AFTER_A_FAILURE * CUTS && since % 3 == failing % 3) {
                trial.capture("before " + step + ", after step " + failing + " has failed: " + failed, 1);
            }
            return since == 0 && failed.add(step);
        });
        trial.lifetime.run();
        trial.capture("after the stop, when step " + failing + " has failed: " + failed, 1);
        trial.aftermaths.forEach(Aftermath::check);
    }
}
