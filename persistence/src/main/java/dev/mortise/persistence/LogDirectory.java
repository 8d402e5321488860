package dev.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mortise.aof.Manifest;
import dev.mortise.api.MalformedDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of the log and the manifest that lists them. Each change is safe against a crash at any point. */
final class LogDirectory {
    static final String NAME = "appendonlydir";

    /** Present while the first files are written, so that a crash then is not taken for a lost manifest. */
    private static final String CREATION_MARKER = "mortise.creating";

    private final Path path;
    private Manifest manifest = Manifest.EMPTY;

    LogDirectory(Path dataDirectory) {
        path = dataDirectory.resolve(NAME);
    }

    Path path() {
        return path;
    }

    Path pathOf(Manifest.Part part) {
        return path.resolve(part.fileName());
    }

    /** Returns whether there is a log. It changes no file. */
    boolean readManifest() throws IOException {
        Path file = path.resolve(Manifest.FILE_NAME);
        if (DurableFiles.isPresent(file)) {
            try {
                manifest = Manifest.parse(new String(Files.readAllBytes(file), UTF_8));
            } catch (MalformedDataException e) {
                throw new StorageException(file + " is damaged: " + e.getMessage(), e);
            }
        }
        if (manifest.parts().isEmpty()) {
            checkNoStrayFiles();
            return false;
        }
        Path unlisted = pathOf(manifest.nextIncrement());
        if (Files.exists(unlisted) && Files.size(unlisted) > 0) {
            throw new StorageException(
                    unlisted + " holds commands, but " + file + " does not list it. Add it there, or move it away");
        }
        return true;
    }

    private void checkNoStrayFiles() throws IOException {
        if (!DurableFiles.isPresent(path) || Files.exists(path.resolve(CREATION_MARKER))) {
            return;
        }
        List<String> stray = fileNames().stream()
                .filter(name -> name.matches(".*\\.(aof|rdb|manifest)"))
                .toList();
        if (!stray.isEmpty()) {
            throw new StorageException(path + " holds " + String.join(", ", stray) + " but no " + Manifest.FILE_NAME
                    + ". Restore that file, or move the directory away to start without its data");
        }
    }

    private List<String> fileNames() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    Manifest manifest() {
        return manifest;
    }

    /** Makes the directory for a log that has no manifest until {@link #replaceBase}. */
    void beginCreation() throws IOException {
        Files.createDirectories(path);
        DurableFiles.syncParent(path);
        DurableFiles.write(path.resolve(CREATION_MARKER), "");
    }

    /** Removes what a crash or a rewrite has left over, and opens the file to go on in. */
    LogFile openLastIncrement() throws IOException {
        List<Manifest.Part> increments = manifest.increments();
        if (Files.deleteIfExists(path.resolve(CREATION_MARKER))) {
            DurableFiles.syncParent(path.resolve(CREATION_MARKER));
        }
        for (boolean rdb : new boolean[] {true, false}) {
            Files.deleteIfExists(DurableFiles.draftOf(pathOf(manifest.nextBase(rdb))));
        }
        deleteHistory();
        return increments.isEmpty() ? addIncrement() : new LogFile(lastIncrement());
    }

    Path lastIncrement() {
        return pathOf(manifest.increments().get(manifest.increments().size() - 1));
    }

    LogFile addIncrement() throws IOException {
        Manifest.Part part = manifest.nextIncrement();
        DurableFiles.write(pathOf(part), "");
        publish(manifest.withIncrement(part));
        return new LogFile(pathOf(part));
    }

    /** Writes a base that takes the place of every file but the last increment. */
    void replaceBase(boolean rdb, DurableFiles.Content content) throws IOException {
        Manifest.Part next = manifest.nextBase(rdb);
        DurableFiles.write(pathOf(next), content);
        Manifest.Part base = new Manifest.Part(next.fileName(), next.sequence(), Files.size(pathOf(next)));
        List<Manifest.Part> increments = manifest.increments();
        List<Manifest.Part> kept = increments.subList(Math.max(0, increments.size() - 1), increments.size());
        publish(new Manifest(
                base,
                kept,
                manifest.parts().stream().filter(part -> !kept.contains(part)).toList()));
        deleteHistory();
    }

    private void deleteHistory() throws IOException {
        if (manifest.history().isEmpty()) {
            return;
        }
        for (Manifest.Part part : manifest.history()) {
            if (manifest.parts().stream().noneMatch(live -> live.fileName().equals(part.fileName()))) {
                Files.deleteIfExists(pathOf(part));
            }
        }
        publish(new Manifest(manifest.base(), manifest.increments(), List.of()));
    }

    private void publish(Manifest next) throws IOException {
        DurableFiles.write(path.resolve(Manifest.FILE_NAME), next.format());
        manifest = next;
    }

    /** The bytes in the listed files, but for the increment that is being written. */
    long closedSize() {
        List<Manifest.Part> parts = manifest.parts();
        return parts.stream()
                .limit(parts.size() - 1L)
                .mapToLong(part -> pathOf(part).toFile().length())
                .sum();
    }
}
