package dev.mortise.persistence;

import static java.util.Objects.requireNonNull;

import dev.mortise.aof.Manifest;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.engine.Engine;
import dev.mortise.engine.keyspace.Snapshot;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.OpenFile;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.rdb.RdbTarget;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A dump or a log, for the tools that work without a server. */
public final class SavedData {
    private static final Pattern PART_OF_A_LOG = Pattern.compile(".*" + LogDirectory.PART_SUFFIX);
    private static final String MANIFEST_SUFFIX = ".manifest";
    private static final String DAMAGED = "damaged";

    private final DurableFiles files;
    private final Path path;
    private final @Nullable LogDirectory log;

    private SavedData(DurableFiles files, Path path) {
        this.files = files;
        this.path = path;
        this.log = hasSuffix(path, MANIFEST_SUFFIX) ? new LogDirectory(files, path) : null;
    }

    /**
     * Finds what a file or a directory holds, with what a server would start from first. A part of a log stands for the whole log.
     *
     * @throws StorageException if there is nothing
     */
    public static List<SavedData> at(Disk disk, Path given) throws IOException {
        Path path = given.toAbsolutePath().normalize();
        if (!disk.isPresent(path)) {
            throw new StorageException(path + " does not exist");
        }
        List<Path> found = disk.isDirectory(path) ? inDirectory(disk, path) : ofFile(disk, path);
        if (found.isEmpty()) {
            throw new StorageException(path + " holds neither a dump nor a log");
        }
        return found.stream()
                .map(file -> new SavedData(new DurableFiles(disk), file))
                .toList();
    }

    private static List<Path> ofFile(Disk disk, Path file) throws IOException {
        boolean isPart =
                PART_OF_A_LOG.matcher(String.valueOf(file.getFileName())).matches();
        List<Path> manifests = isPart ? withSuffix(disk, requireNonNull(file.getParent()), MANIFEST_SUFFIX) : List.of();
        return manifests.isEmpty() ? List.of(file) : manifests;
    }

    private static List<Path> inDirectory(Disk disk, Path directory) throws IOException {
        List<Path> found = new ArrayList<>(withSuffix(disk, directory, MANIFEST_SUFFIX));
        if (found.isEmpty()) {
            DurableFiles files = new DurableFiles(disk);
            boolean isLogDirectory = directory.endsWith(LogDirectory.NAME);
            LogDirectory log =
                    LogDirectory.in(files, isLogDirectory ? requireNonNull(directory.getParent()) : directory);
            if (log.readManifest()) {
                found.add(log.path().resolve(Manifest.FILE_NAME));
            }
            found.addAll(withSuffix(disk, directory, ".aof"));
            found.addAll(withSuffix(disk, directory, ".rdb"));
        }
        return found;
    }

    private static List<Path> withSuffix(Disk disk, Path directory, String suffix) throws IOException {
        return disk.list(directory).stream()
                .map(directory::resolve)
                .filter(file -> hasSuffix(file, suffix))
                .toList();
    }

    private static boolean hasSuffix(Path file, String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    /** The file, or the directory of a log. */
    public Path path() {
        return log == null ? path : log.path();
    }

    /** Only its name tells a log that starts with a snapshot from a dump. */
    public boolean isDump() throws IOException {
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        if (log != null || (name.contains(".aof") && !name.contains(".rdb"))) {
            return false;
        }
        try (OpenFile file = files.disk().openToRead(path)) {
            int first = file.inputFrom(0).read();
            return first != '*' && first != '#';
        }
    }

    /** Throws what a server would say if the files of a data directory compete. */
    public static void checkAgreement(Disk disk, Path directory) throws IOException {
        DurableFiles files = new DurableFiles(disk);
        LogDirectory log = LogDirectory.in(files, directory.toAbsolutePath());
        new Recovery(files, dumpBeside(files, log), log).findLog();
    }

    private static DumpFile dumpBeside(DurableFiles files, LogDirectory log) {
        return new DumpFile(files, log.path().resolveSibling(PersistenceSettings.DEFAULT_DUMP_NAME), log);
    }

    /**
     * What stopped a load.
     *
     * @param unfinishedWrite whether it is only what a crash leaves, and a server would start all the same
     */
    public record Damage(String description, boolean unfinishedWrite) {}

    /**
     * Loads into an empty engine, expired keys included, all that comes before any damage.
     *
     * @throws StorageException for a problem other than damage, such as a type that is not loaded
     */
    public @Nullable Damage loadInto(Engine engine) throws IOException {
        if (log != null) {
            log.readManifest();
        }
        FileLoader loader = new FileLoader(engine, files.disk());
        try {
            if (isDump()) {
                loader.loadDump(path, true);
                return null;
            }
            FileLoader.Tail tail = log == null ? loader.loadSingleFileLog(path) : loader.loadLog(log);
            return tail == null
                    ? null
                    : new Damage(tail.file() + " ends in an unfinished write at offset " + tail.offset(), true);
        } catch (StorageException e) {
            if (e.getCause() instanceof MalformedDataException && !(e.getCause() instanceof UnsupportedDataException)) {
                return new Damage(requireNonNull(e.getMessage()), false);
            }
            throw e;
        }
    }

    /** Keeps a server out of the directory until the result is closed. */
    public Closeable lock() throws IOException {
        return files.disk().lock(requireNonNull(path().getParent()));
    }

    /** Puts an engine's data in its place, and returns where the original is kept. */
    public Path replaceBy(Engine engine) throws IOException {
        try (Snapshot snapshot = engine.beginSnapshot()) {
            SnapshotWriter writer = new SnapshotWriter(snapshot, engine, new Progress("Writing"));
            if (log != null) {
                dumpBeside(files, log).disown(); // It may hold more than the log will.
                return log.replaceKeepingOriginal(writer::writeRdb, DAMAGED);
            }
            // A copy, since a crash between two renames would leave no file for a server to find.
            Path aside = files.freeName(path, DAMAGED);
            try (OpenFile original = files.disk().openToRead(path)) {
                files.write(aside, original.inputFrom(0)::transferTo);
            }
            if (isDump()) {
                new DumpFile(files, path, LogDirectory.in(files, requireNonNull(path.getParent())))
                        .repair(writer::writeRdb);
            } else {
                files.write(path, out -> writer.writeCommands(out, false));
            }
            return aside;
        }
    }

    /** Writes an engine's data as a dump. The target must {@link RdbTarget#holds hold} all of it. */
    public static void writeDump(Engine engine, Disk disk, Path file, RdbTarget target) throws IOException {
        try (Snapshot snapshot = engine.beginSnapshot()) {
            SnapshotWriter writer = new SnapshotWriter(snapshot, engine, new Progress("Writing"));
            new DurableFiles(disk).write(file.toAbsolutePath(), out -> writer.writeRdb(out, target));
        }
    }
}
