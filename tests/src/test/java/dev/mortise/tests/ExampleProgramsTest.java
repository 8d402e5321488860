package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExampleProgramsTest {
    private static final Path LAUNCHER = Repository.ROOT.resolve("bin/example");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"order-queue", "nearby-cars", "nearby-shops"})
    void printsWhatTheManualShows(String name) throws IOException {
        ChildProcess example = sandbox.run(LAUNCHER, name);
        assertEquals(0, example.awaitExit(), example::output);

        String transcript = ("$ bin/example " + name + "\n" + example.output()).indent(4) + "\n";
        assertTrue(Files.readString(Repository.ROOT.resolve("docs/examples.md")).contains(transcript), transcript);
    }

    @Test
    void unknownNameGetsTheList() {
        ChildProcess example = sandbox.run(LAUNCHER, "nothing");

        assertEquals(2, example.awaitExit());
        assertEquals("Usage: bin/example nearby-cars|nearby-shops|order-queue\n", example.output());
    }
}
