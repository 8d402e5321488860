package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the {@code name: value} files under {@code /proc}. */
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
}
