package dev.mortise.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The snapshot file, and the knowledge of whether it is the one that this directory's server last wrote or loaded. Any
 * other is someone's backup, which must be neither ignored nor overwritten.
 *
 * <p>A dump is known by its size and checksum; ours have a unique id among the bytes summed. Beside a log, the known ones are
 * recorded in the log's directory, as the next start has to tell them from a backup.
 */
final class DumpFile {
    private static final Logger LOG = LoggerFactory.getLogger(DumpFile.class);
    private static final String RECORD_NAME = "mortise.dump-id";
    private static final String ABSENT = "none";

    private final Path path;
    private final @Nullable Path record;
    private Set<String> known = Set.of();

    DumpFile(Path path, @Nullable LogDirectory log) {
        this.path = path;
        this.record = log == null ? null : log.path().resolve(RECORD_NAME);
    }

    Path path() {
        return path;
    }

    boolean exists() {
        return DurableFiles.isPresent(path);
    }

    /** Refuses a dump that has appeared beside a log of ours. A peer's log has no record, and wins as it does there. */
    void checkAgainstLog() throws IOException {
        if (record == null || !DurableFiles.isPresent(record)) {
            return;
        }
        known = Set.copyOf(Files.readAllLines(record, ISO_8859_1));
        if (isStranger()) {
            throw new StorageException(
                    path + " was not written by the server that wrote the log in " + record.getParent()
                            + ", or is an older dump of it. To start from the dump, move that directory away. To start from the log, move the dump away");
        }
    }

    /** Notes that the dump, as it is now, holds nothing that the server lacks. */
    void accept() throws IOException {
        Files.deleteIfExists(DurableFiles.draftOf(path));
        remember(Set.of(fingerprint(path)));
    }

    void setAsideIfStranger() throws IOException {
        if (isStranger()) {
            Path aside = DurableFiles.setAside(path, "kept");
            LOG.warn(
                    "{} was not written by this server, and is not loaded. It is kept as {}",
                    path,
                    aside.getFileName());
        }
    }

    void write(DurableFiles.Content content) throws IOException {
        Path draft = DurableFiles.writeDraft(path, content);
        try {
            setAsideIfStranger();
            String next = fingerprint(draft);
            remember(Set.copyOf(List.of(fingerprint(path), next)));
            DurableFiles.move(draft, path);
            remember(Set.of(next));
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private boolean isStranger() throws IOException {
        return exists() && !known.contains(fingerprint(path));
    }

    private void remember(Set<String> fingerprints) throws IOException {
        if (record != null && !fingerprints.equals(known)) {
            DurableFiles.write(record, String.join("\n", fingerprints) + "\n");
        }
        known = fingerprints;
    }

    private static String fingerprint(Path dump) throws IOException {
        if (!DurableFiles.isPresent(dump)) {
            return ABSENT;
        }
        try (RandomAccessFile file = new RandomAccessFile(dump.toFile(), "r")) {
            byte[] checksum = new byte[(int) Math.min(Long.BYTES, file.length())];
            file.seek(file.length() - checksum.length);
            file.readFully(checksum);
            return file.length() + " " + HexFormat.of().formatHex(checksum);
        }
    }
}
