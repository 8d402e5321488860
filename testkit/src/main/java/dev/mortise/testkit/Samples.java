package dev.mortise.testkit;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Values that versions of a type have saved, each with what its reads replied then. They are kept with the type's tests. */
final class Samples {
    private static final String KEY = Script.KEYS.getFirst();
    private static final String HEADER = """
            # A saved value, the time, and what reads replied. Commit this file: every later version of the type must load it.
            # If a reply changes on purpose, edit or delete its line.""";

    private final Path directory;
    private final String prefix;

    Samples(Path directory, String name) {
        this.directory = directory;
        this.prefix = name + ".";
    }

    /** Adds a sample of the present version, unless there is one. */
    void keep(Trial trial, String key) throws IOException {
        Bytes payload = (Bytes) requireNonNull(trial.server.call("DUMP", key));
        TypedValue<?> value = trial.server.engine().dumper().restore(payload);
        value.free();
        Path file = directory.resolve(
                prefix + value.type().name() + ".v" + value.type().version() + ".txt");
        if (!Files.exists(file)) {
            Files.createDirectories(directory);
            List<String> lines = new ArrayList<>(List.of(
                    HEADER,
                    Base64.getEncoder().encodeToString(payload.toArray()),
                    trial.server.now().toString()));
            lines.addAll(trial.read(key));
            Files.write(file, lines);
        }
    }

    List<Path> all() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith(prefix))
                    .sorted()
                    .toList();
        }
    }

    /** The value loads, reads as it did, takes more writes and loads again. */
    static void check(Trial trial, Script script, Path file, List<String> text) {
        List<String> lines = text.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        trial.server.advance(Duration.between(trial.server.now(), Instant.parse(lines.get(1))));
        try {
            trial.restore(KEY, Base64.getDecoder().decode(lines.getFirst()), 0);
        } catch (CommandException e) {
            throw new AssertionError(
                    "The value in " + file + " no longer loads: " + e.getMessage()
                            + "\nRaise the codec's version, and go on reading the old one. If no real data has that form, delete the file.",
                    e);
        }
        List<String> expected = lines.subList(2, lines.size());
        Transcript.assertSame(
                "The value in " + file
                        + " reads differently now. Mend the loader or the migration. If the reply is meant to change, edit or delete its line in the file.",
                expected,
                expected.stream()
                        .map(line -> repeat(trial, line.split(Transcript.ARROW, 2)[0]))
                        .toList());
        RecoveryChecks.dump(trial, script);
    }

    private static String repeat(Trial trial, String command) {
        try {
            Object[] words = Words.split(Bytes.of(command)).stream()
                    .map(word -> word.is(Trial.SHOWN_KEY) ? KEY : word)
                    .toArray();
            return command + Transcript.ARROW + Transcript.printReply(trial.run(Request.of(words)));
        } catch (ProtocolException e) {
            throw new AssertionError("A sample has unbalanced quotes: " + command, e);
        }
    }
}
