package dev.mortise.persistence;

import static java.util.Objects.requireNonNull;

import dev.mortise.aof.Manifest;
import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Numbers;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of the log and the manifest that lists them. Each change is safe against a crash at any point. */
final class LogDirectory {
    static final String NAME = "appendonlydir";

    /** Present while a log is started or removed, when files that the manifest does not list hold nothing of use. */
    private static final String UNSETTLED_MARKER = "mortise.unsettled";

    /**
     * Has an increment's name and how much of it was on disk at the last save. A log that has less has been cut short, and a start
     * from it would go on to overwrite a dump that holds more.
     */
    private static final String SYNCED_NOTE = "mortise.synced";

    /** What follows the prefix in the name of a base or an increment, as a regular expression. */
    static final String PART_SUFFIX = "\\.\\d+\\.(base\\.rdb|base\\.aof|incr\\.aof)";

    private static final Pattern PART_NAME = Pattern.compile(".*\\.(aof|rdb|manifest)");
    private static final Pattern OWN_PART_NAME =
            Pattern.compile(Pattern.quote(Manifest.PREFIX) + PART_SUFFIX + "(\\.draft)?");

    private final DurableFiles files;
    private final Disk disk;
    private final Path path;
    private final Path manifestFile;
    private final Path marker;
    private volatile Manifest manifest = Manifest.EMPTY;

    /** The increment that takes the writes. */
    private Manifest.@Nullable Part current;

    LogDirectory(DurableFiles files, Path manifestFile) {
        this.files = files;
        this.disk = files.disk();
        this.manifestFile = manifestFile;
        this.path = requireNonNull(manifestFile.getParent());
        this.marker = path.resolve(UNSETTLED_MARKER);
    }

    static LogDirectory in(DurableFiles files, Path dataDirectory) {
        return new LogDirectory(files, dataDirectory.resolve(NAME).resolve(Manifest.FILE_NAME));
    }

    Path path() {
        return path;
    }

    Path pathOf(Manifest.Part part) {
        return path.resolve(part.fileName());
    }

    Manifest manifest() {
        return manifest;
    }

    /** Whether a start would find a log. */
    boolean hasLog() {
        return !manifest.parts().isEmpty();
    }

    /** Returns {@link #hasLog}. It changes no file. */
    boolean readManifest() throws IOException {
        if (disk.isPresent(manifestFile)) {
            try {
                manifest = Manifest.parse(files.readText(manifestFile));
            } catch (MalformedDataException e) {
                throw new StorageException(manifestFile + " is damaged: " + e.getMessage(), e);
            }
        }
        if (disk.isPresent(path) && !disk.isPresent(marker)) {
            checkNothingIsUnlisted();
        }
        return hasLog();
    }

    private void checkNothingIsUnlisted() throws IOException {
        List<String> parts =
                disk.list(path).stream().filter(PART_NAME.asMatchPredicate()).toList();
        if (!hasLog() && !parts.isEmpty()) {
            throw new StorageException(
                    path + " holds " + String.join(", ", parts) + " but no " + manifestFile.getFileName()
                            + ". Restore that file, or move the directory away to start without its data");
        }
        Path unlisted = pathOf(manifest.nextIncrement());
        if (disk.isPresent(unlisted) && disk.size(unlisted) > 0) {
            throw new StorageException(unlisted + " holds commands, but " + manifestFile
                    + " does not list it. Add it there, or move it away");
        }
    }

    /** Opens the first increment of a new log. It is not listed, and any older log stays, until {@link #replaceBase}. */
    LogFile begin() throws IOException {
        files.createDirectory(path);
        boolean hasLeftovers = disk.isPresent(marker);
        files.write(marker, DurableFiles.text(""));
        if (hasLeftovers) {
            deleteUnlisted();
        }
        if (!hasLog()) {
            files.delete(path.resolve(SYNCED_NOTE)); // The new files take the names of any earlier log's.
        }
        files.write(pathOf(manifest.nextIncrement()), DurableFiles.text(""));
        return open(manifest.nextIncrement());
    }

    /** Removes what a crash or a rewrite has left over, and opens the file to go on in. */
    LogFile resume() throws IOException {
        if (disk.isPresent(marker)) {
            deleteUnlisted();
            files.delete(marker);
        }
        for (boolean rdb : new boolean[] {true, false}) {
            disk.delete(DurableFiles.draftOf(pathOf(manifest.nextBase(rdb))));
        }
        files.syncParent(manifestFile); // The manifest that was read may be newer than a power cut would leave.
        deleteHistory();
        List<Manifest.Part> increments = manifest.increments();
        return increments.isEmpty() ? addIncrement() : open(increments.getLast());
    }

    LogFile addIncrement() throws IOException {
        Manifest.Part part = manifest.nextIncrement();
        files.write(pathOf(part), DurableFiles.text(""));
        publish(manifest.withIncrement(part));
        return open(part);
    }

    /** Opens the increment that takes the writes once more if nothing is in it, and else a new one. */
    LogFile emptyIncrement() throws IOException {
        return current != null && manifest.increments().contains(current) && disk.size(pathOf(current)) == 0
                ? open(current)
                : addIncrement();
    }

    private LogFile open(Manifest.Part increment) throws IOException {
        LogFile file = new LogFile(disk, pathOf(increment));
        current = increment;
        return file;
    }

    /** Writes a base that takes the place of every file but the increment that was opened last. */
    void replaceBase(boolean rdb, DurableFiles.Content content) throws IOException {
        List<Manifest.Part> history = Stream.concat(manifest.history().stream(), manifest.parts().stream())
                .filter(part -> !part.equals(current))
                .toList();
        publishBase(rdb, content, history);
        deleteHistory();
    }

    /** Replaces the whole log by a base, and returns the directory to which its files have gone. */
    Path replaceKeepingOriginal(DurableFiles.Content rdb, String label) throws IOException {
        Path aside = files.freeName(path, label);
        List<Manifest.Part> parts = manifest.parts();
        files.createDirectory(aside);
        files.write(aside.resolve(manifestFile.getFileName()), DurableFiles.text(files.readText(manifestFile)));
        begin().close();
        publishBase(true, rdb, manifest.history());
        for (Manifest.Part part : parts) {
            if (disk.isPresent(pathOf(part))) {
                files.move(pathOf(part), aside.resolve(part.fileName()));
            }
        }
        return aside;
    }

    private void publishBase(boolean rdb, DurableFiles.Content content, List<Manifest.Part> history)
            throws IOException {
        Manifest.Part next = manifest.nextBase(rdb);
        files.write(pathOf(next), content);
        Manifest.Part base = new Manifest.Part(next.fileName(), next.sequence(), disk.size(pathOf(next)));
        publish(new Manifest(base, List.of(requireNonNull(current)), history));
        files.delete(marker);
    }

    /** Deletes the log, and the directory unless something else is in it. */
    void remove(Stage.Task alsoDelete) throws IOException {
        files.write(marker, DurableFiles.text(""));
        Manifest old = manifest;
        disk.delete(manifestFile);
        files.syncParent(manifestFile);
        manifest = Manifest.EMPTY;
        for (Manifest.Part part :
                Stream.concat(old.parts().stream(), old.history().stream()).toList()) {
            disk.delete(pathOf(part));
        }
        alsoDelete.run();
        disk.delete(path.resolve(SYNCED_NOTE));
        deleteUnlisted();
        files.delete(marker);
        if (disk.list(path).isEmpty()) {
            files.delete(path);
        }
    }

    private void deleteUnlisted() throws IOException {
        for (String name : disk.list(path)) {
            if (OWN_PART_NAME.matcher(name).matches() && !isListed(name)) {
                disk.delete(path.resolve(name));
            }
        }
        disk.syncDirectory(path);
    }

    private void deleteHistory() throws IOException {
        if (manifest.history().isEmpty()) {
            return;
        }
        for (Manifest.Part part : manifest.history()) {
            if (!isListed(part.fileName())) {
                disk.delete(pathOf(part));
            }
        }
        publish(new Manifest(manifest.base(), manifest.increments(), List.of()));
    }

    private boolean isListed(String fileName) {
        return manifest.parts().stream().anyMatch(part -> part.fileName().equals(fileName));
    }

    /** If only the sync fails, a start may find either manifest. So the files of both must stay, and their names are taken. */
    private void publish(Manifest next) throws IOException {
        String text = next.format();
        if (text.length() > DurableFiles.MAX_TEXT_LENGTH) {
            throw new StorageException(
                    "the log has too many files for another rewrite; turn 'appendonly' off and on again");
        }
        disk.move(files.writeDraft(manifestFile, DurableFiles.text(text)), manifestFile);
        manifest = next;
        files.syncParent(manifestFile);
    }

    void noteSyncedLength(long bytes) throws IOException {
        files.write(
                path.resolve(SYNCED_NOTE),
                DurableFiles.text(requireNonNull(current).fileName() + "\n" + bytes + "\n"));
    }

    /** Returns 0 if nothing is noted of the part. */
    long syncedLength(Manifest.Part part) throws IOException {
        Path note = path.resolve(SYNCED_NOTE);
        List<String> lines = disk.isPresent(note) ? files.readText(note).lines().toList() : List.of();
        return lines.size() == 2 && lines.getFirst().equals(part.fileName())
                ? Numbers.parseOr(Bytes.of(lines.getLast()), 0)
                : 0;
    }

    long baseSize() throws IOException {
        Manifest.Part base = manifest.base();
        return base == null ? 0 : disk.size(pathOf(base));
    }

    /** The bytes in the listed files, but for the increment that is being written. */
    long closedSize() throws IOException {
        long size = 0;
        for (Manifest.Part part : manifest.parts()) {
            size += part.equals(current) ? 0 : disk.size(pathOf(part));
        }
        return size;
    }
}
