package dev.mortise.persistence;

import dev.mortise.aof.Manifest;
import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.persistence.disk.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * How much of an increment was on disk at the last save. A log that has less has been cut short, and a start from it would go on to
 * overwrite a dump that holds more.
 */
record SyncedLength(String fileName, long bytes) {
    static final String NOTE_NAME = "mortise.synced";

    /** Returns 0 if nothing is known of the part. */
    static long of(Manifest.Part part, DurableFiles files, LogDirectory log) throws IOException {
        Path note = log.path().resolve(NOTE_NAME);
        List<String> lines =
                files.disk().isPresent(note) ? files.readText(note).lines().toList() : List.of();
        return lines.size() == 2 && lines.getFirst().equals(part.fileName())
                ? Numbers.parseOr(Bytes.of(lines.getLast()), 0)
                : 0;
    }

    void writeTo(DurableFiles files, LogDirectory log) throws IOException {
        files.write(log.path().resolve(NOTE_NAME), DurableFiles.text(fileName + "\n" + bytes + "\n"));
    }
}
