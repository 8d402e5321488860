package dev.mortise.tests.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

/** What holds for the manual as a whole. */
class ManualTest {
    /** They need systemd, or would start the build that runs this test. */
    private static final List<String> CANNOT_RUN =
            List.of("operations.md: [Unit]", "README.md: mvn verify", "tutorial.md: mvn install");

    /** Their blocks are diagrams, and benchmarks that take minutes. */
    private static final Set<String> WITHOUT_EXAMPLES = Set.of("architecture.md", "performance.md");

    private static final Pattern ARTIFACT = Pattern.compile("`dev\\.mortise:([a-z-]+)(?::([^`]+))?`");

    @Test
    void everyCodeBlockIsRunByATest() {
        Stream<String> claimed = ReflectionSupport.streamAllClassesInPackage("dev.mortise.tests", _ -> true, _ -> true)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(method -> Stream.of(method.getParameters()))
                .map(parameter -> parameter.getAnnotation(FromManual.class))
                .filter(Objects::nonNull)
                .map(FromManual::value);
        Set<Block> covered = Stream.concat(claimed, CANNOT_RUN.stream())
                .flatMap(selector -> Manual.select(selector).stream())
                .collect(Collectors.toSet());

        assertEquals(
                List.of(),
                Manual.blocks().stream()
                        .filter(block -> !covered.contains(block) && !WITHOUT_EXAMPLES.contains(block.page()))
                        .toList(),
                "each needs a test that takes it with @FromManual");
    }

    @Test
    void mavenCoordinatesNameWhatTheBuildInstalls() throws IOException {
        String version = System.getProperty("mortise.version");
        for (Path page : Manual.pages()) {
            for (MatchResult artifact :
                    ARTIFACT.matcher(Files.readString(page)).results().toList()) {
                String name = artifact.group(1);
                Path module =
                        Repository.ROOT.resolve(name.equals("mortise") ? "embedded" : name.replace("mortise-", ""));
                assertTrue(Files.readString(module.resolve("pom.xml")).contains("\n  <artifactId>" + name + "<"), name);
                assertEquals(version, Objects.requireNonNullElse(artifact.group(2), version), page::toString);
            }
        }
    }
}
