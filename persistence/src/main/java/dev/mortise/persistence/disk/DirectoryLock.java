package dev.mortise.persistence.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second server out of a data directory. The operating system releases it when the process dies. */
final class DirectoryLock implements Closeable {

    /** Closing any descriptor of a file drops the process's lock on it, so this JVM must not even open one twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final RandomAccessFile file;
    private final boolean created;

    private DirectoryLock(Path path, RandomAccessFile file, boolean created) {
        this.path = path;
        this.file = file;
        this.created = created;
    }

    static DirectoryLock acquire(Path directory) throws IOException {
        Path path = directory.toRealPath().resolve(Disk.LOCK_NAME);
        if (!HELD.add(path)) {
            throw inUse(directory);
        }
        RandomAccessFile file = null;
        try {
            boolean created = Files.notExists(path);
            file = new RandomAccessFile(path.toFile(), "rw");
            if (file.getChannel().tryLock() == null || file.length() > 0) {
                throw inUse(directory);
            }
            return new DirectoryLock(path, file, created);
        } catch (IOException | RuntimeException e) {
            if (file != null) {
                file.close();
            }
            HELD.remove(path);
            throw e;
        }
    }

    private static StorageException inUse(Path directory) {
        return new StorageException("the directory " + directory + " is in use by another Mortise, which holds "
                + Disk.LOCK_NAME + ". Stop that one, or choose another 'dir'");
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (created && path.toFile().delete()) {
                // Tells a server that opened the file just before that its lock would exclude nobody.
                file.setLength(1);
            }
        } finally {
            HELD.remove(path);
        }
    }
}
