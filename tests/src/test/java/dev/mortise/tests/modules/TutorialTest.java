package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Javac;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** Follows the tutorial: the project that {@code mortise new} writes, and then each version of its files. */
class TutorialTest {
    private static final Pattern SOURCE = Pattern.compile("(?s)package com.example;.*?\\n(?:public )?class (\\w+)");
    private static final String BUILD = "mvn package";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path project = sandbox.directory().resolve("tally");
    private final Path module = project.resolve("src/main/java/com/example/TallyModule.java");
    private final Path test = project.resolve("src/test/java/com/example/TallyTest.java");

    @Test
    void everyStepPassesItsContractAndRuns(@FromManual("tutorial.md: ") List<Block> blocks) throws Exception {
        assertEquals(0, sandbox.run(Repository.LAUNCHER, "new", project).awaitExit());
        assertTrue(Files.readAllLines(module).size() <= 25);
        assertFalse(Files.readString(project.resolve("pom.xml")).contains("${"));
        assertTrue(blocks.stream().map(Block::text).toList().contains(Files.readString(module)));

        Queue<Path> jars = new ArrayDeque<>();
        List<Terminal.Command> commands = new ArrayList<>();
        for (Block block : blocks) {
            Matcher source = SOURCE.matcher(block.text());
            if (source.lookingAt()) {
                Files.writeString(source.group(1).endsWith("Test") ? test : module, block.text());
            } else if (!block.text().startsWith("mvn install")) {
                commands.addAll(Terminal.commands(block));
                if (block.text().startsWith(BUILD)) {
                    jars.add(build());
                }
            }
        }
        assertEquals(3, jars.size());
        assertEquals(
                2, Directories.contents(project.resolve("src/test/samples")).size());
        type(commands, jars); // Last, since without redis-cli it skips.
    }

    /** Does what Maven would, but needs no installed artifacts. Returns the jar. */
    private Path build() throws ClassNotFoundException {
        Path classes = Javac.compile(sandbox, module, test);
        assertEquals(
                Map.of(),
                Contracts.failures(
                        DiscoverySelectors.selectClass(Javac.load(sandbox, classes, "com.example.TallyTest")),
                        project.resolve("src/test/samples")));
        Path jar = sandbox.directory().resolve("tally.jar");
        String resources = project.resolve("src/main/resources").toString();
        String[] arguments = {"cf", jar.toString(), "-C", classes.toString(), ".", "-C", resources, "."};
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments));
        return jar;
    }

    private void type(List<Terminal.Command> commands, Queue<Path> jars) throws IOException {
        Terminal terminal = new Terminal(sandbox);
        for (Terminal.Command command : commands) {
            if (command.line().equals(BUILD)) {
                Path target = Files.createDirectories(terminal.directory().resolve("target"));
                Files.move(jars.remove(), target.resolve("tally.jar"), StandardCopyOption.REPLACE_EXISTING);
            } else if (command.line().startsWith("mortise --")) {
                terminal.serve(command.line());
            } else {
                terminal.follow(command);
            }
        }
    }

    @Test
    void newRefusesABadNameAndAnExistingProject() {
        for (Path path : List.of(
                project.resolveSibling("9 lives"), sandbox.file("kept", "").getParent())) {
            ChildProcess refused = sandbox.run(Repository.LAUNCHER, "new", path);
            assertEquals(1, refused.awaitExit());
            assertContains(refused.output(), Files.exists(path) ? "exists already" : "cannot name a type");
        }
    }
}
