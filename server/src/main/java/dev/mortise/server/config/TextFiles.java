package dev.mortise.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.persistence.disk.Disk;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Replaces a file that an operator owns. */
final class TextFiles {
    private TextFiles() {}

    /** In one step, and with the permissions that it had, since it may hold passwords. */
    static void replace(Path link, List<String> lines) throws IOException {
        Path file = link.toRealPath();
        Path draft = Files.createTempFile(file.getParent(), "mortise", ".draft");
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                out.write((String.join("\n", lines) + "\n").getBytes(UTF_8));
                out.getFD().sync();
            }
            if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
            }
            Disk.system().move(draft, file);
            Disk.system().syncDirectory(requireNonNull(file.getParent()));
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
