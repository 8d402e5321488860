package dev.mortise.tests.modules;

import static dev.mortise.tests.modules.Sample.assertContains;
import static dev.mortise.tests.modules.Sample.error;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The values and data of a C module, in a server that lacks it. */
class OpaqueValuesTest {
    private static final Path FIXTURE = Repository.CORPUS.resolve("module-types.rdb");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private final Path directory = sandbox.directory();

    private Mortise start(String preamble) {
        return sandbox.embedded(Mortise.builder().directory(directory).set("aof-use-rdb-preamble", preamble));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void passThroughByteForByteAndComeAlive(String preamble) throws IOException {
        Files.copy(FIXTURE, directory.resolve("dump.rdb"));
        start(preamble).close();
        Mortise db = start(preamble);
        assertEquals(
                List.of("alltypes1", "newtype-1", 4_102_444_800_000L),
                List.of(db.call("TYPE", "at:one"), db.call("TYPE", "nt:ttl"), db.call("PEXPIRETIME", "nt:ttl")));
        assertEquals(List.of("0", List.of("at:one")), db.callText("SCAN", 0, "TYPE", "alltypes1"));
        assertContains(error(db, "GET", "at:one"), "WRONGTYPE", "'alltypes1'", "not loaded");
        db.call("SAVE");

        String original = Files.readString(FIXTURE, ISO_8859_1);
        String saved = Files.readString(directory.resolve("dump.rdb"), ISO_8859_1);
        List<Integer> starts = Stream.of(
                        "\u00f7\u0081",
                        "\u00fe\0",
                        "\7\6nt:ttl",
                        "\7\10nt:small",
                        "\0\5plain",
                        "\7\7nt:edge",
                        "\7\6at:one")
                .map(original::indexOf)
                .toList();
        List<Integer> ends = List.of(original.lastIndexOf("\u00f7\u0081"), original.length() - 9);
        String before = original.substring(starts.get(0), starts.get(1));
        String after = original.substring(ends.get(0), ends.get(1));
        for (int i = 2; i < starts.size(); i++) {
            int at = saved.indexOf(
                    original.substring(starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : ends.get(0)));
            assertTrue(
                    saved.contains(before) && saved.indexOf(before) < at && at < saved.indexOf(after), "record " + i);
        }

        db.call("RENAME", "nt:small", "renamed");
        db.call("COPY", "renamed", "copied");
        db.call("RESTORE", "restored", 0, db.call("DUMP", "renamed"));
        db.loadModule(new NewTypeModule());
        assertEquals(4, db.callLong("NTINSERT", "copied", 4));
        Stream.of("renamed", "restored")
                .forEach(key -> assertEquals(List.of(3L, 2L, 1L), db.call("NTRANGE", key, 0, -1)));
        assertEquals(List.of(7L), db.call("NTRANGE", "nt:ttl", 0, -1));
        assertEquals(
                List.of(Long.MIN_VALUE, Long.MAX_VALUE, 4294967296L, 4294967295L, 16384L, 16383L, 64L, 63L, -1L, 0L),
                db.call("NTRANGE", "nt:edge", 0, -1));
    }
}
