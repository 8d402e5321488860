package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The archive, as a stranger gets it. */
class DistributionTest {
    private static final String NAME = "mortise-" + System.getProperty("mortise.version");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void newTypeRunsFromTheArchiveAndEachLibraryIsInTheNotice() throws IOException {
        Path home = sandbox.directory().resolve(NAME);
        assertEquals(
                0,
                sandbox.run(
                                "tar",
                                "-xzf",
                                Repository.ROOT.resolve("distribution/target/" + NAME + ".tar.gz"),
                                "-C",
                                home.getParent())
                        .awaitExit());
        assertPrints(home, "--version", System.getProperty("mortise.version"));
        assertPrints(home, "--help", "inspect");
        Path data = sandbox.directory();
        for (long length = 1; length <= 2; length++) {
            int port = Sandbox.freePort();
            ChildProcess server = sandbox.run(
                    home.resolve("bin/mortise"),
                    "--port",
                    port,
                    "--dir",
                    data,
                    "--loadmodule",
                    home.resolve("examples/src/main/java/dev/mortise/examples/NewTypeModule.java"));
            assertTrue(server.becomesReady(), server::output);
            assertEquals(
                    length,
                    sandbox.connect(port).call("EVAL", "return redis.call('NTINSERT', 'list', #cmsgpack.pack(1))", 0));
            assertFalse(server.output().contains("WARN"), server::output);
            server.kill();
        }

        String notice = Files.readString(home.resolve("NOTICE"));
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            jars.map(jar -> jar.getFileName().toString().split("[-.]", -1)[0])
                    .filter(name -> !name.equals("mortise") && !name.equals("rehearsal"))
                    .forEach(name -> assertTrue(notice.contains(name), name));
        }
    }

    private void assertPrints(Path home, String option, String expected) {
        ChildProcess launcher = sandbox.run(home.resolve("bin/mortise"), option);
        assertEquals(0, launcher.awaitExit(), launcher::output);
        assertTrue(launcher.output().contains(expected), launcher::output);
    }
}
