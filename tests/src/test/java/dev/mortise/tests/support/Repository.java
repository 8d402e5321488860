package dev.mortise.tests.support;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Places in the repository under test. */
public final class Repository {
    public static final Path ROOT = Path.of(
            requireNonNull(System.getProperty("mortise.root"), "set mortise.root to the root of the repository"));
    public static final Path LAUNCHER = ROOT.resolve("bin/mortise");
    public static final Path NEW_TYPE_SOURCE =
            ROOT.resolve("examples/src/main/java/dev/mortise/examples/NewTypeModule.java");

    /** Loads faster than the source. It exists once {@code examples} is packaged, as under {@code mvn verify}. */
    public static final Path EXAMPLES_JAR =
            ROOT.resolve("examples/target/mortise-examples-" + System.getProperty("mortise.version") + ".jar");

    public static final Path CORPUS = ROOT.resolve("tests/src/test/resources/corpus");

    private Repository() {}
}
