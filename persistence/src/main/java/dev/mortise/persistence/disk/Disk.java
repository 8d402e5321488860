package dev.mortise.persistence.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A file system. A change outlives a power cut only once its file, or the directory that it changes, has been synced. */
public interface Disk {
    /** The name of the file that {@link #lock} may keep in a directory. */
    String LOCK_NAME = "mortise.lock";

    static Disk system() {
        return new SystemDisk();
    }

    OpenFile openToRead(Path file) throws IOException;

    /** Creates the file if it is absent, and keeps its content if not. */
    OpenFile openToWrite(Path file) throws IOException;

    /** What cannot be read, such as a broken link, is present all the same. */
    boolean isPresent(Path path);

    boolean isDirectory(Path path);

    /** The names in a directory, in order. */
    List<String> list(Path directory) throws IOException;

    void createDirectory(Path directory) throws IOException;

    /** Renames a file in one step, in place of any at the target. */
    void move(Path source, Path target) throws IOException;

    /** Deletes a file or an empty directory, and returns whether it was there. */
    boolean delete(Path path) throws IOException;

    void syncDirectory(Path directory) throws IOException;

    /** Keeps other servers out of a directory until the result is closed, or throws {@link StorageException}. */
    Closeable lock(Path directory) throws IOException;

    default long size(Path file) throws IOException {
        try (OpenFile open = openToRead(file)) {
            return open.size();
        }
    }
}
