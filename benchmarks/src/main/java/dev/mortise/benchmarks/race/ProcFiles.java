package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Reads the files under {@code /proc}. */
final class ProcFiles {
    private ProcFiles() {}

    /** The value on the first line that has this name. */
    static Optional<String> field(String file, String name) throws IOException {
        return Files.readAllLines(Path.of("/proc", file)).stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst();
    }

    /** A field that is given in kilobytes. */
    static long bytes(String file, String name) throws IOException {
        String size = field(file, name).orElseThrow(() -> new IOException("the process has ended"));
        return Long.parseLong(size.replace(" kB", "")) * 1024;
    }

    /** The CPU time of those threads of a process whose names contain a text. */
    static Duration cpuTime(long pid, String threadName) throws IOException {
        long nanos = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm")).contains(threadName)) {
                        nanos += Long.parseLong(
                                Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                    }
                } catch (IOException hasEnded) {
                    // Its time no longer grows.
                }
            }
        }
        return Duration.ofNanos(nanos);
    }
}
