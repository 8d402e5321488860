package dev.mortise.persistence;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.DurableFiles;
import dev.mortise.persistence.disk.OpenFile;
import dev.mortise.persistence.disk.StorageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The snapshot file, and the knowledge of whether it is the one that this directory's server last wrote or loaded. Any other is
 * someone's backup, which must be neither ignored nor overwritten.
 *
 * <p>A dump is known by its size and checksum; ours have a unique id among the bytes summed. Beside a log, the known ones are
 * recorded in the log's directory, as the next start has to tell them from a backup.
 */
final class DumpFile {
    private static final Logger LOG = LoggerFactory.getLogger(DumpFile.class);
    private static final String RECORD_NAME = "mortise.dump-id";
    private static final String ABSENT = "none";

    private final DurableFiles files;
    private final Path path;
    private final Path record;
    private Set<String> known = Set.of();
    private boolean recording;

    DumpFile(DurableFiles files, Path path, LogDirectory log) {
        this.files = files;
        this.path = path;
        this.record = log.path().resolve(RECORD_NAME);
    }

    /** Whether Mortise has written to a log, and not only a peer. */
    static boolean isRecordedIn(Disk disk, LogDirectory log) {
        return disk.isPresent(log.path().resolve(RECORD_NAME));
    }

    Path path() {
        return path;
    }

    boolean exists() {
        return files.disk().isPresent(path);
    }

    /** Refuses a dump that has appeared beside a log of ours. A peer's log has no record, and wins as it does there. */
    void checkAgainstLog() throws IOException {
        if (readRecord() && isStranger()) {
            throw new StorageException(
                    path + " was not written by the server that wrote the log in " + record.getParent()
                            + ", is an older dump of it, or may hold more since a repair. To start from the dump, move that directory away."
                            + " To start from the log, move the dump away");
        }
    }

    private boolean readRecord() throws IOException {
        boolean present = files.disk().isPresent(record);
        known = present ? recorded() : known;
        return present;
    }

    private Set<String> recorded() throws IOException {
        return files.readText(record).lines().collect(Collectors.toSet());
    }

    /** Replaces a dump while no server runs. If it belongs with the log beside it, so does the new one. */
    void repair(DurableFiles.Content content) throws IOException {
        if (readRecord() && !isStranger()) {
            recording = true;
            write(content);
        } else {
            files.write(path, content);
        }
    }

    /** Makes the next start ask which to use, the dump or the log. */
    void disown() throws IOException {
        recording = readRecord();
        remember(Set.of(ABSENT));
    }

    /** Notes that the dump, as it is now, holds nothing that the server lacks. */
    void accept() throws IOException {
        files.disk().delete(DurableFiles.draftOf(path));
        files.syncParent(path); // The dump that was read may be newer than a power cut would leave.
        known = Set.of(fingerprint(path));
    }

    /** From now on the log's directory says which dump is known. */
    void record() throws IOException {
        recording = true;
        remember(known);
    }

    void forgetRecord() throws IOException {
        recording = false;
        files.disk().delete(record);
    }

    void setAsideIfStranger() throws IOException {
        if (isStranger()) {
            Path aside = files.setAside(path, "kept");
            LOG.warn(
                    "{} was not written by this server, and is not loaded. It is kept as {}",
                    path,
                    aside.getFileName());
        }
    }

    void write(DurableFiles.Content content) throws IOException {
        Path draft = files.writeDraft(path, content);
        try {
            setAsideIfStranger();
            String next = fingerprint(draft);
            remember(Stream.concat(known.stream(), Stream.of(next)).collect(Collectors.toSet()));
            files.move(draft, path);
            remember(Set.of(next));
        } finally {
            files.disk().delete(draft);
        }
    }

    private boolean isStranger() throws IOException {
        return exists() && !known.contains(fingerprint(path));
    }

    private void remember(Set<String> fingerprints) throws IOException {
        // An intact directory needs no write, so that a server starts on a full disk.
        if (recording
                && !(known.equals(fingerprints)
                        && files.disk().isPresent(record)
                        && recorded().equals(fingerprints))) {
            files.write(record, DurableFiles.text(String.join("\n", fingerprints) + "\n"));
        }
        known = fingerprints;
    }

    private String fingerprint(Path dump) throws IOException {
        if (!files.disk().isPresent(dump)) {
            return ABSENT;
        }
        try (OpenFile file = files.disk().openToRead(dump)) {
            byte[] checksum =
                    file.inputFrom(Math.max(0, file.size() - Long.BYTES)).readAllBytes();
            String header = new String(file.inputFrom(0).readNBytes("REDIS0004".length()), US_ASCII);
            boolean hasChecksum = !header.matches("REDIS000[1-4]") && !Arrays.equals(checksum, new byte[Long.BYTES]);
            return file.size() + " " + (hasChecksum ? HexFormat.of().formatHex(checksum) : sum(file));
        }
    }

    private static String sum(OpenFile file) throws IOException {
        CheckedInputStream in = new CheckedInputStream(file.inputFrom(0), new CRC32C());
        in.transferTo(OutputStream.nullOutputStream());
        return Long.toHexString(in.getChecksum().getValue());
    }
}
