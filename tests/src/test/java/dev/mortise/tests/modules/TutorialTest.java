package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** Follows the tutorial: the project that {@code mortise new} writes, and then each version of its files. */
class TutorialTest {
    private static final Pattern STEP = Pattern.compile(
            "(?s)```java\\n(package com.example;.*?\\n(?:public )?class (\\w+).*?)```|(?m:^    mvn package)");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path project = sandbox.directory().resolve("tally");
    private final Path module = project.resolve("src/main/java/com/example/TallyModule.java");
    private final Path test = project.resolve("src/test/java/com/example/TallyTest.java");

    @Test
    void everyStepCompilesAndPassesItsContract() throws Exception {
        assertEquals(0, sandbox.run(Repository.LAUNCHER, "new", project).awaitExit());
        assertTrue(Files.readAllLines(module).size() <= 25);
        assertFalse(Files.readString(project.resolve("pom.xml")).contains("${"));
        String tutorial = Files.readString(Repository.ROOT.resolve("docs/tutorial.md"));
        assertTrue(tutorial.contains(Files.readString(module)));

        int builds = 0;
        for (Matcher step = STEP.matcher(tutorial); step.find(); ) {
            if (step.group(1) != null) {
                Files.writeString(step.group(2).endsWith("Test") ? test : module, step.group(1));
            } else {
                build();
                builds++;
            }
        }
        assertEquals(3, builds);
        assertEquals(
                2, Directories.contents(project.resolve("src/test/samples")).size());
    }

    private void build() throws Exception {
        Path classes = sandbox.directory();
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", classes.toString(), module.toString(), test.toString()));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            assertEquals(
                    Map.of(),
                    Contracts.failures(
                            DiscoverySelectors.selectClass(loader.loadClass("com.example.TallyTest")),
                            project.resolve("src/test/samples")));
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
