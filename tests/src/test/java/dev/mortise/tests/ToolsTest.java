package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mortise.Mortise;
import dev.mortise.StartupException;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Directories;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code mortise check}, {@code inspect} and {@code convert}, as an operator runs them. */
class ToolsTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();
    private final Path dump = directory.resolve("dump.rdb");

    private String tool(int status, Object... arguments) {
        ChildProcess process = sandbox.run(Stream.concat(Stream.of(Repository.LAUNCHER), Stream.of(arguments))
                .toArray());
        assertEquals(status, process.awaitExit(), process::output);
        return process.output();
    }

    private static void assertHas(String output, String... parts) {
        Stream.of(parts)
                .forEach(part -> assertTrue(output.contains(part), () -> "expected '" + part + "' in: " + output));
    }

    private Mortise start() {
        return Mortise.builder()
                .directory(directory)
                .set("save", "")
                .module(new NewTypeModule())
                .start();
    }

    private Object run(String... commands) {
        try (Mortise db = start()) {
            return Stream.of(commands)
                    .map(command -> db.callText((Object[]) command.split(" ")))
                    .toList();
        }
    }

    private static void edit(Path file, UnaryOperator<String> change) throws IOException {
        Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
    }

    @Test
    void checkNamesTheDamageInALogAndRepairKeepsTheOriginal() throws IOException {
        run("SET early 1", "SET hit hello", "SET late 1");
        assertHas(tool(0, "check", directory), "appendonlydir is intact, with 3 keys");
        Path increment = Directories.onlyFile(directory, ".incr.aof");
        edit(increment, text -> text.replace("hello", "jello"));
        Map<String, String> damaged = Directories.contents(directory);

        assertHas(tool(1, "check", increment), increment + " at offset 104", "\"hit\"", "--repair would keep 1 key");
        assertEquals(damaged, Directories.contents(directory));

        assertHas(tool(0, "check", "--repair", directory), "appendonlydir.damaged-1");
        assertEquals(List.of(List.of("early")), run("KEYS *"));
        assertEquals(
                damaged.get("appendonlydir/appendonly.aof.1.incr.aof"),
                Directories.contents(directory).get("appendonlydir.damaged-1/appendonly.aof.1.incr.aof"));
    }

    @Test
    void aDumpThatIsCutShortIsRepairedUnderAnyName() throws IOException {
        run("SET first 1", "SELECT 1", "RPUSH cut a b c", "SAVE");
        edit(dump, text -> text.substring(0, text.length() - 12));
        String original = Files.readString(dump, ISO_8859_1);
        assertHas(tool(1, "check", dump), "key \"cut\"", "ends early");
        assertHas(tool(0, "check", "--repair", dump), "now holds the 1 key");
        assertEquals(original, Files.readString(directory.resolve("dump.rdb.damaged-1"), ISO_8859_1));
        assertHas(tool(0, "inspect", dump), "\"first\"");

        Path backup = directory.resolve("dump.rdb.damaged-1");
        tool(0, "check", "--repair", backup);
        assertTrue(Files.readString(backup, ISO_8859_1).startsWith("REDIS"));
    }

    @Test
    void aRepairedDumpStillBelongsWithItsLogAndARepairedLogMustBeChosen() throws IOException {
        run("SET early 1", "SET hit hello", "SAVE");
        edit(dump, text -> text.replace("hello", "jello"));
        tool(0, "check", "--repair", directory);
        assertEquals(List.of("hello"), run("GET hit"));

        edit(Directories.onlyFile(directory, ".incr.aof"), text -> text.replace("hello", "jello"));
        assertHas(tool(1, "check", "--repair", directory), "now holds the 1 key", "To start from the dump");
        assertThrows(StartupException.class, this::start);
    }

    @Test
    void repairLeavesAloneARunningServerAForeignFileAndTheCommandsOfAMissingModule() throws IOException {
        Path crashed = sandbox.directory();
        try (Mortise db = start()) {
            db.call("SET", "k", 1);
            db.call("NTINSERT", "numbers", 1);
            db.call("SAVE");
            assertHas(tool(1, "check", "--repair", directory), "is in use");
            Directories.copy(directory, crashed);
        }
        Map<String, String> before = Directories.contents(crashed);
        assertHas(tool(1, "check", "--repair", crashed), "no such module is loaded", "\"NTINSERT\"");
        assertEquals(before, Directories.contents(crashed));
        assertHas(
                tool(0, "check", crashed, "--loadmodule", Repository.EXAMPLES_JAR), "dump.rdb is intact, with 2 keys");
        assertHas(tool(1, "check", "--repair", sandbox.file("notes.txt", "hello")), "at offset 0", "not an RDB file");
    }

    @Test
    void inspectPrintsTheLargestKeysAndJson() {
        run("SET small 1", "SET a\"\né " + "x".repeat(500) + " PXAT 4102444800000", "SADD middle " + "y".repeat(50));
        String table = tool(0, "inspect", directory, "--largest", 2);
        assertTrue(
                table.matches("(?s).*string +5\\d\\d  \"a.*set +\\d+  \"middle\".*in 2 keys.*")
                        && !table.contains("small"),
                table);
        JsonObject largest = JsonParser.parseString(tool(0, "inspect", directory, "--json", "--largest", 1))
                .getAsJsonObject();
        assertEquals("a\"\né", largest.get("key").getAsString());
        assertEquals(4102444800000L, largest.get("expires_at_ms").getAsLong());
    }

    @ParameterizedTest
    @CsvSource({
        "redis-8.8/aof-rdb-base, redis-6.2, REDIS0009, REDIS",
        "valkey-9.1/all-types.rdb, redis-7.0, REDIS0010, VALKEY",
        "redis-6.2/appendonly.aof, valkey-8.1, REDIS0011, VALKEY",
        "valkey-9.1/aof-hash-field-ttl, redis-7.4, REDIS0012, REDIS",
        "redis-8.8/hash-field-ttl.rdb, valkey-9.1, VALKEY080, VALKEY"
    })
    void convertWritesWhatTheReleaseReads(String name, String release, String header, Peer peer) throws IOException {
        Fixture fixture =
                new Fixture(Repository.CORPUS.resolve(name), Repository.CORPUS.resolve(name + ".expected.json.gz"));
        String output = tool(0, "convert", fixture.path(), dump, "--to", release);
        assertEquals(release.matches("redis-(6.2|7.0)"), output.contains("older layout of the type 'stream'"), output);
        assertTrue(Files.readString(dump, ISO_8859_1).startsWith(header));
        fixture.assertHeldBy(sandbox.peer(peer, directory).client());
    }

    @Test
    void convertSaysWhatAReleaseCannotHoldAndOverwritesNothing() {
        Path fields = Repository.CORPUS.resolve("redis-8.8/hash-field-ttl.rdb");
        assertHas(
                tool(1, "convert", fields, dump, "--to", "valkey-8"),
                "cannot hold a hash with fields that expire",
                "\"hash:ttl-small\"");
        assertHas(
                tool(1, "convert", fields.resolveSibling("functions.rdb"), dump, "--to", "redis-6.2"),
                "the function library \"fixture\"");
        assertHas(tool(1, "convert", fields, sandbox.file("taken.rdb", ""), "--to", "redis-8"), "exists already");
        assertEquals(Map.of(), Directories.contents(directory));
    }
}
