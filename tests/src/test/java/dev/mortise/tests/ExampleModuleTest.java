package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExampleModuleTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    static Stream<Path> moduleFiles() {
        return Stream.of(Repository.NEW_TYPE_SOURCE, Repository.EXAMPLES_JAR);
    }

    @ParameterizedTest
    @MethodSource("moduleFiles")
    void loadsFromItsSourceAndFromAJar(Path file) {
        RespClient client =
                sandbox.mortise(sandbox.directory(), "--loadmodule", file).client();

        assertEquals(3, client.integer("NTINSERT", "list", 1, 2, 3));
        assertEquals(List.of(3L, 2L, 1L), client.list("NTRANGE", "list", 0, -1));
        assertEquals("linkedlist", client.text("OBJECT", "ENCODING", "list"));
        List<?> modules = client.list("MODULE", "LIST");
        assertTrue(
                modules.stream()
                        .anyMatch(module -> ((List<?>) module).containsAll(List.of("newtype", file.toString()))),
                modules::toString);
    }

    /** The count leaves out the imports and one of the blank lines around them. */
    @Test
    void newTypeTakesAtMostSixtyLinesWithoutImports() throws IOException {
        long lines = Files.readString(Repository.NEW_TYPE_SOURCE)
                .replaceAll("(?m)(^import .*\\R)+\\R", "")
                .lines()
                .count();

        assertTrue(lines <= 60, lines + " lines");
    }
}
