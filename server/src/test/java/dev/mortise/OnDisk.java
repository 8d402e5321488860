package dev.mortise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Starts servers on a temporary directory. */
abstract class OnDisk {
    @TempDir
    Path directory;

    final AtomicLong now = new AtomicLong(1_800_000_000_000L);

    /** Without save points, so that only the log holds the data unless the test saves. */
    Mortise start(String... namesAndValues) {
        Mortise.Builder builder = Mortise.builder()
                .module(new CounterModule())
                .directory(directory)
                .set("save", "")
                .clock(() -> Instant.ofEpochMilli(now.get()));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            builder.set(namesAndValues[i], namesAndValues[i + 1]);
        }
        return builder.start();
    }

    /** Starts, runs the commands and stops. Returns the last reply. */
    Object run(String... commands) {
        try (Mortise db = start()) {
            return run(db, commands);
        }
    }

    static Object run(Client client, String... commands) {
        Object reply = null;
        for (String command : commands) {
            reply = client.callText((Object[]) command.split(" ", -1));
        }
        return reply;
    }

    static String error(Client client, String command) {
        return assertThrows(CommandException.class, () -> run(client, command)).getMessage();
    }

    static void assertContains(String expected, Object actual) {
        assertTrue(String.valueOf(actual).contains(expected), () -> "expected '" + expected + "' in: " + actual);
    }

    /** The test's time limit ends a wait in vain. */
    static void awaitInfo(Client client, String line) throws InterruptedException {
        while (!client.callText("INFO").toString().contains(line + "\r\n")) {
            Thread.sleep(5);
        }
    }

    void assertRefusedUntouched(String cause, String... namesAndValues) throws IOException {
        Map<Path, Bytes> before = files();
        assertContains(
                cause,
                assertThrows(StartupException.class, () -> start(namesAndValues).close())
                        .getMessage());
        assertEquals(before, files());
    }

    Path logFile(String suffix) {
        return directory.resolve("appendonlydir/appendonly.aof." + suffix);
    }

    private Map<Path, Bytes> files() throws IOException {
        Map<Path, Bytes> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList()) {
                contents.put(path, Files.isDirectory(path) ? Bytes.EMPTY : Bytes.wrap(Files.readAllBytes(path)));
            }
        }
        return contents;
    }
}
