package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ExampleProgramsTest {
    private static final Path LAUNCHER = Repository.ROOT.resolve("bin/example");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @TestFactory
    Stream<DynamicTest> printsWhatTheManualShows(@FromManual("examples.md: $ bin/example") List<Block> sessions) {
        return DynamicTest.stream(sessions.stream(), Block::heading, new Terminal(sandbox)::follow);
    }

    @Test
    void unknownNameGetsTheList() {
        ChildProcess example = sandbox.run(LAUNCHER, "nothing");

        assertEquals(2, example.awaitExit());
        assertEquals("Usage: bin/example nearby-cars|nearby-shops|order-queue\n", example.output());
    }
}
