package dev.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Changes to files that a crash or a power cut leaves either done or not done. */
final class DurableFiles {
    /** Windows cannot open a directory, and journals its entries by itself. */
    private static final boolean CAN_SYNC_DIRECTORIES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    @FunctionalInterface
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private DurableFiles() {}

    /** Creates or replaces a file. */
    static void write(Path target, Content content) throws IOException {
        move(writeDraft(target, content), target);
    }

    static void write(Path target, String text) throws IOException {
        write(target, out -> out.write(text.getBytes(UTF_8)));
    }

    /** Writes and syncs the file that is to be {@link #move moved} over the target. A failure leaves none. */
    static Path writeDraft(Path target, Content content) throws IOException {
        Path draft = draftOf(target);
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            content.writeTo(out);
            out.getFD().sync();
            return draft;
        } catch (IOException | RuntimeException | Error e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    static Path draftOf(Path target) {
        return target.resolveSibling(target.getFileName() + ".draft");
    }

    static void move(Path source, Path target) throws IOException {
        Files.move(source, target, ATOMIC_MOVE);
        syncParent(target);
    }

    /** Renames a file to a free name that ends in the label and a number, and returns that. */
    static Path setAside(Path file, String label) throws IOException {
        Path aside = freeName(file, label);
        move(file, aside);
        return aside;
    }

    static Path freeName(Path file, String label) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file.resolveSibling(file.getFileName() + "." + label + "-" + number))
                .filter(candidate -> !Files.exists(candidate, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
    }

    /** Makes the creation, renaming or deletion of a file last. */
    static void syncParent(Path file) throws IOException {
        if (CAN_SYNC_DIRECTORIES) {
            try (FileChannel directory = FileChannel.open(requireNonNull(file.getParent()))) {
                directory.force(true);
            }
        }
    }

    /** Unlike {@link Files#exists}, does not take a file that cannot be read, or a broken link, for an absent one. */
    static boolean isPresent(Path file) {
        return !Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
    }
}
