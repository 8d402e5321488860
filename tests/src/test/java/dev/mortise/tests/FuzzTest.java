package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code -Dfuzz.rounds=10000} gives a long run, and {@code -Dfuzz.seed} other mutations. */
class FuzzTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void theReadersLoadOrRefuseAnyInputInASmallHeap() {
        ChildProcess fuzzer = sandbox.run(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Xmx48m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Fuzzer.class.getName(),
                sandbox.directory(),
                Repository.CORPUS,
                Long.getLong("fuzz.seed", 1),
                Integer.getInteger("fuzz.rounds", 120));
        assertEquals(0, fuzzer.awaitExit(), fuzzer::output);
    }
}
