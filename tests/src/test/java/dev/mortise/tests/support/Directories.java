package dev.mortise.tests.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at data directories. */
public final class Directories {
    private Directories() {}

    /** Everything below a directory by relative path: a file's bytes, one char each, and "" for a directory. */
    public static SortedMap<String, String> contents(Path directory) {
        SortedMap<String, String> contents = new TreeMap<>();
        for (Path path : below(directory)) {
            contents.put(
                    directory.relativize(path).toString(),
                    Files.isDirectory(path) ? "" : Io.call(() -> Files.readString(path, ISO_8859_1)));
        }
        return contents;
    }

    /** The one file below a directory whose name ends like this. */
    public static Path onlyFile(Path directory, String ending) {
        List<Path> all = below(directory);
        List<Path> found =
                all.stream().filter(path -> path.toString().endsWith(ending)).toList();
        assertEquals(1, found.size(), "files that end in " + ending + " among " + all);
        return found.get(0);
    }

    /** Copies what is in a directory into another. */
    public static void copy(Path source, Path target) {
        for (Path path : below(source)) {
            Path copy = target.resolve(source.relativize(path));
            Io.run(() -> {
                if (Files.isDirectory(path)) {
                    Files.createDirectory(copy);
                } else {
                    Files.write(copy, Files.readAllBytes(path));
                }
            });
        }
    }

    static void delete(Path directory) {
        below(directory).stream().sorted(Comparator.reverseOrder()).forEach(path -> Io.run(() -> Files.delete(path)));
        Io.run(() -> Files.delete(directory));
    }

    private static List<Path> below(Path directory) {
        return Io.call(() -> {
            try (Stream<Path> paths = Files.walk(directory)) {
                return paths.skip(1).toList();
            }
        });
    }
}
