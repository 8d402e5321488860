package dev.mortise.persistence.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Changes to files that a crash or a power cut leaves either done or not done. */
public record DurableFiles(Disk disk) {
    /** Longer than any manifest, and short enough for any heap. */
    public static final int MAX_TEXT_LENGTH = 1 << 20;

    /** What a file is to hold. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    public static Content text(String text) {
        return out -> out.write(text.getBytes(UTF_8));
    }

    public String readText(Path file) throws IOException {
        try (OpenFile open = disk.openToRead(file)) {
            if (open.size() > MAX_TEXT_LENGTH) {
                throw new StorageException(file + " is damaged: it is longer than 1 MB");
            }
            return new String(open.inputFrom(0).readAllBytes(), UTF_8);
        }
    }

    /** Creates or replaces a file. */
    public void write(Path target, Content content) throws IOException {
        move(writeDraft(target, content), target);
    }

    /** Writes and syncs the file that is to be moved over the target. A failure leaves none. */
    public Path writeDraft(Path target, Content content) throws IOException {
        Path draft = draftOf(target);
        disk.delete(draft);
        try (OpenFile file = disk.openToWrite(draft);
                DraftOutput out = new DraftOutput(file)) {
            content.writeTo(out);
            out.finish();
            return draft;
        } catch (IOException | RuntimeException | Error e) {
            disk.delete(draft);
            throw e;
        }
    }

    public static Path draftOf(Path target) {
        return target.resolveSibling(target.getFileName() + ".draft");
    }

    public void move(Path source, Path target) throws IOException {
        disk.move(source, target);
        syncParent(target);
    }

    public void delete(Path path) throws IOException {
        if (disk.delete(path)) {
            syncParent(path);
        }
    }

    /** Creates a directory and those above it, where they are absent. */
    public void createDirectory(Path directory) throws IOException {
        if (!disk.isDirectory(directory)) {
            createDirectory(requireNonNull(directory.getParent()));
            disk.createDirectory(directory);
            try {
                syncParent(directory);
            } catch (IOException e) {
                disk.delete(directory); // Or the next attempt would take it for one that lasts.
                throw e;
            }
        }
    }

    /** Renames a file to a {@link #freeName}, and returns that. */
    public Path setAside(Path file, String label) throws IOException {
        Path aside = freeName(file, label);
        move(file, aside);
        return aside;
    }

    /** The file's name with the label and the first number that no other has. */
    public Path freeName(Path file, String label) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file.resolveSibling(file.getFileName() + "." + label + "-" + number))
                .filter(candidate -> !disk.isPresent(candidate))
                .findFirst()
                .orElseThrow();
    }

    /** Makes the creation, renaming or deletion of a file last. */
    public void syncParent(Path file) throws IOException {
        disk.syncDirectory(requireNonNull(file.getParent()));
    }
}
