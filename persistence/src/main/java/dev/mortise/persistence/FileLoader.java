package dev.mortise.persistence;

import dev.mortise.aof.AofDamage;
import dev.mortise.aof.AofReader;
import dev.mortise.aof.Manifest;
import dev.mortise.aof.PowerCut;
import dev.mortise.api.MalformedDataException;
import dev.mortise.engine.Engine;
import dev.mortise.engine.LoadTarget;
import dev.mortise.engine.Replayer;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.OpenFile;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.rdb.RdbReader;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads dumps and logs into an engine, and changes no file. The calling thread reads and decodes, and another fills the engine.
 * After a refusal the engine has all that came before the cause.
 */
final class FileLoader {
    private static final Logger LOG = LoggerFactory.getLogger(FileLoader.class);
    private static final int TAIL_BLOCK_SIZE = 64 * 1024;

    private final Engine engine;
    private final Disk disk;

    private final Progress progress = new Progress("Loading");
    private long bytesOfEarlierFiles;
    private long expiredKeys;

    /** Where an unfinished write starts, which was not loaded. */
    record Tail(Path file, long offset) {}

    /** The types must all be registered. */
    FileLoader(Engine engine, Disk disk) {
        this.engine = engine;
        this.disk = disk;
    }

    /** In bytes. */
    Progress progress() {
        return progress;
    }

    long expiredKeys() {
        return expiredKeys;
    }

    void loadDump(Path path, boolean keepExpired) throws IOException {
        try (OpenFile file = disk.openToRead(path)) {
            progress.expect(file.size());
            long length = loadSnapshot(file, keepExpired);
            if (length < file.size()) {
                LOG.warn("The {} bytes after the end of {} are not loaded", file.size() - length, path);
            }
        } catch (MalformedDataException | OutOfMemoryError e) {
            throw refused(path, e);
        }
    }

    @Nullable
    Tail loadSingleFileLog(Path path) throws IOException {
        progress.expect(disk.size(path));
        return loadLogPart(path, false);
    }

    /** The directory's manifest must have been read. */
    @Nullable
    Tail loadLog(LogDirectory log) throws IOException {
        Manifest manifest = log.manifest();
        long total = 0;
        for (Manifest.Part part : manifest.parts()) {
            if (!disk.isPresent(log.pathOf(part))) {
                throw new StorageException(log.pathOf(part) + " is listed in the manifest, but is missing."
                        + " Restore it, or remove its line and the later ones to start without their writes");
            }
            total += disk.size(log.pathOf(part));
        }
        progress.expect(total);
        boolean ours = DumpFile.isRecordedIn(disk, log);
        for (Manifest.Part part : manifest.parts()) {
            Path file = log.pathOf(part);
            boolean isBase = part.equals(manifest.base());
            // A crash can tear only the file that was written last, and a base is complete before it is listed.
            boolean mayBeTorn = !isBase && bytesOfEarlierFiles + disk.size(file) == total;
            Tail tail = loadLogPart(file, mayBeTorn && ours);
            long whole = tail == null ? disk.size(file) : tail.offset;
            long synced = log.syncedLength(part);
            if (whole < synced) {
                throw damaged(
                        file,
                        whole,
                        "the file is cut short, as " + synced + " bytes of it were on disk at the last save");
            }
            if (tail != null && mayBeTorn) {
                return tail;
            }
            checkComplete(part, file, tail);
        }
        return null;
    }

    private void checkComplete(Manifest.Part part, Path file, @Nullable Tail tail) throws IOException {
        long size = disk.size(file);
        if (tail != null) {
            throw damaged(file, tail.offset, "the file is cut short, and is not the end of the log");
        }
        if (part.size() == Manifest.Part.ANY_SIZE
                ? size == 0 && part.fileName().endsWith(".rdb")
                : size != part.size()) {
            throw damaged(file, size, "the file ends here, which is not where it did when it was written");
        }
    }

    /** Loads a snapshot, commands, or a snapshot followed by commands. */
    private @Nullable Tail loadLogPart(Path path, boolean mayHaveHoles) throws IOException {
        try (OpenFile file = disk.openToRead(path)) {
            long start = RdbReader.canStartWith(file.inputFrom(0).read()) ? loadSnapshot(file, true) : 0;
            long whole = loadCommands(file, start, mayHaveHoles);
            bytesOfEarlierFiles += file.size();
            return whole < file.size() ? new Tail(path, whole) : null;
        } catch (MalformedDataException | OutOfMemoryError e) {
            throw refused(path, e);
        }
    }

    private long loadSnapshot(OpenFile file, boolean keepExpired) throws IOException {
        try (KeyFeed feed = new KeyFeed(engine, LoadTarget.of(engine), keepExpired, this::reach)) {
            long length = feed.read(file.inputFrom(0), file.size());
            expiredKeys += feed.expiredCount();
            return length;
        }
    }

    private long loadCommands(OpenFile file, long start, boolean mayHaveHoles) throws IOException {
        long end = endBeforeZeros(file, start);
        Replayer replayer = new Replayer(engine);
        try (CommandFeed feed = new CommandFeed(replayer, this::reach)) {
            return feed.during(() -> AofReader.read(file.inputFrom(start), start, end, feed));
        } catch (AofDamage damage) {
            if (mayHaveHoles
                    && damage.isAmongBatches()
                    && PowerCut.explainsDamage(file.inputFrom(damage.wholeUpTo()), damage.wholeUpTo())) {
                return damage.wholeUpTo();
            }
            throw damage;
        } finally {
            replayer.finish();
        }
    }

    private void reach(long offset) {
        progress.reach(bytesOfEarlierFiles + offset);
    }

    /** After a power cut a file can be longer than what reached the disk, with zeros for the rest. */
    private static long endBeforeZeros(OpenFile file, long start) throws IOException {
        for (long end = file.size(); end > start; end -= TAIL_BLOCK_SIZE) {
            long from = Math.max(start, end - TAIL_BLOCK_SIZE);
            byte[] block = file.inputFrom(from).readNBytes((int) (end - from));
            for (int i = block.length - 1; i >= 0; i--) {
                if (block[i] != 0) {
                    return from + i + 1;
                }
            }
        }
        return start;
    }

    private static StorageException damaged(Path file, long offset, String problem) {
        return refused(file, new MalformedDataException("at offset " + offset + ": " + problem));
    }

    private static StorageException refused(Path file, Throwable cause) {
        String problem =
                cause instanceof OutOfMemoryError ? "into a Java heap of this size; raise -Xmx" : cause.getMessage();
        return new StorageException("cannot load " + file + " " + problem, cause);
    }
}
