package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A start that cannot succeed names the cause, exits with a failure, and changes no file. */
class StartFailureTest {
    private static final String TYPE =
            "registry.type(DataType.of(\"%s\", Object::new).encoding(\"plain\").memory(value -> 16)"
                    + ".codec(0, (value, out) -> {}, in -> new Object()));";
    private static final String COMMAND = "registry.command(\"%s\").run(call -> call.reply().integer(1));";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();

    /** Leaves a dump, and a log with a key in its base and two batches after it. */
    @BeforeEach
    void storeData() {
        try (Mortise mortise = Mortise.builder()
                .directory(directory)
                .module(new NewTypeModule())
                .port(0)
                .start()) {
            RespClient client = sandbox.connect(mortise.port());
            client.ok("SET", "early", "in the base");
            client.integer("NTINSERT", "list", 1);
            client.rewriteLog();
            client.ok("SET", "middle", "in the increment");
            client.ok("SET", "late", "at the end");
        }
    }

    static Stream<Arguments> badDeclarations() {
        return Stream.of(
                arguments(TYPE.formatted("newtype-1"), "type 'newtype-1' is already registered"),
                arguments(TYPE.formatted("short"), "type 'short' is invalid"),
                arguments(COMMAND.formatted("GET"), "'get' is already registered by Mortise itself"),
                arguments(COMMAND.formatted("NTLEN"), "'ntlen' is already registered by the module 'newtype'"),
                arguments(COMMAND.formatted("ONE TWO THREE"), "command name \"ONE TWO THREE\" is invalid"),
                arguments("registry.noSuchMethod();", "FaultyModule.java:4: error: cannot find symbol"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badDeclarations")
    void refusesAFaultyModule(String statement, String cause) {
        Path module = sandbox.file("FaultyModule.java", """
                import dev.mortise.api.*;
                public class FaultyModule implements RedisModule {
                    public void register(Registry registry) {
                        %s
                    }
                }
                """.formatted(statement));

        assertRefuses(start("--loadmodule", module), module.toString(), cause);
    }

    @ParameterizedTest
    @CsvSource({
        "--no-such-option=1, no-such-option, is unknown",
        "--appendfsync=sometimes, appendfsync, is invalid",
        "--loadmodule=Absent.java, Absent.java, does not exist",
        "--appendonly=no, appendonlydir, would ignore the log"
    })
    void refusesABadOption(String option, String subject, String cause) {
        assertRefuses(start(option), subject, cause);
    }

    @Test
    void refusesAnUnknownOptionInTheConfigFile() {
        Path config = sandbox.file("mortise.conf", "# A comment\nno-such-option 1\n");

        assertRefuses(
                List.of(config, "--dir", directory, "--port", Sandbox.freePort()),
                "no-such-option",
                "line 2 of " + config);
    }

    @Test
    void refusesAPortInUse() {
        int port = sandbox.embedded(Mortise.builder()).port();

        assertRefuses(start("--port", port), "port " + port, "in use");
    }

    @ParameterizedTest
    @CsvSource({".base.rdb, in the base", ".incr.aof, in the increment", ".manifest, seq"})
    void refusesADamagedLog(String ending, String text) throws IOException {
        Path file = damage(Directories.onlyFile(directory, ending), text);

        assertRefuses(start(), file.toString());
    }

    @Test
    void refusesADamagedDump() throws IOException {
        Files.move(directory.resolve("appendonlydir"), sandbox.directory().resolve("moved"));
        Path file = damage(directory.resolve("dump.rdb"), "at the end");

        assertRefuses(start(), file.toString(), "checksum");
    }

    @Test
    void secondServerOnADirectoryRefusesAndTheFirstGoesOn() {
        ServerProcess first = sandbox.mortise(directory, "--loadmodule", Repository.EXAMPLES_JAR);

        assertRefuses(start(), directory.toString(), "in use by another Mortise");

        first.client().ok("SET", "after", "the refusal");
        first.restart();
        assertEquals(List.of("at the end", "the refusal"), first.client().list("MGET", "late", "after"));
    }

    /** Arguments that would start a server, but for the additions. */
    private List<Object> start(Object... additions) {
        List<Object> arguments = new ArrayList<>(
                List.of("--dir", directory, "--port", Sandbox.freePort(), "--loadmodule", Repository.EXAMPLES_JAR));
        arguments.addAll(List.of(additions));
        return arguments;
    }

    private void assertRefuses(List<Object> arguments, String... messageParts) {
        Map<String, String> before = Directories.contents(directory);

        ChildProcess server = sandbox.run(Stream.concat(Stream.of(Repository.LAUNCHER), arguments.stream())
                .toArray());

        assertFalse(server.becomesReady(), server::output);
        assertNotEquals(0, server.awaitExit());
        String output = server.output();
        int messageStart = output.indexOf("mortise: ");
        assertTrue(messageStart >= 0 && !output.contains("\tat "), "a message and no stack trace:\n" + output);
        for (String part : messageParts) {
            assertTrue(output.indexOf(part, messageStart) >= 0, "no \"" + part + "\" in:\n" + output);
        }
        assertEquals(before, Directories.contents(directory));
    }

    private static Path damage(Path file, String text) throws IOException {
        String content = Files.readString(file, ISO_8859_1);
        assertTrue(content.contains(text));
        return Files.writeString(file, content.replace(text, "X" + text.substring(1)), ISO_8859_1);
    }
}
