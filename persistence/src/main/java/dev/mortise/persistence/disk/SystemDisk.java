package dev.mortise.persistence.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** The machine's own files. */
final class SystemDisk implements Disk {
    /** Windows cannot open a directory, and journals its entries by itself. */
    private static final boolean CAN_SYNC_DIRECTORIES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    @Override
    public OpenFile openToRead(Path file) throws IOException {
        return new SystemFile(new RandomAccessFile(file.toFile(), "r"));
    }

    @Override
    public OpenFile openToWrite(Path file) throws IOException {
        return new SystemFile(new RandomAccessFile(file.toFile(), "rw"));
    }

    @Override
    public boolean isPresent(Path path) {
        return !Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public boolean isDirectory(Path path) {
        return Files.isDirectory(path);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        Files.createDirectory(directory);
    }

    @Override
    public void move(Path source, Path target) throws IOException {
        Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean delete(Path path) throws IOException {
        return Files.deleteIfExists(path);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        if (CAN_SYNC_DIRECTORIES) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }

    @Override
    public Closeable lock(Path directory) throws IOException {
        return DirectoryLock.acquire(directory);
    }

    /** It uses no channel, which an interrupt of the calling thread would close. */
    private static final class SystemFile implements OpenFile {
        private static final long UNKNOWN = -1;

        private final RandomAccessFile file;

        /** Spares an append the call that seeks. */
        private long pointer;

        SystemFile(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            return file.length();
        }

        @Override
        public int read(long position, byte[] target, int offset, int length) throws IOException {
            leavePointerAt(position);
            return file.read(target, offset, length);
        }

        @Override
        public void write(long position, byte[] source, int offset, int length) throws IOException {
            leavePointerAt(position);
            file.write(source, offset, length);
            pointer = position + length;
        }

        private void leavePointerAt(long position) throws IOException {
            boolean isThere = position == pointer;
            pointer = UNKNOWN;
            if (!isThere) {
                file.seek(position);
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            pointer = UNKNOWN;
            file.setLength(size);
        }

        @Override
        public void sync() throws IOException {
            file.getFD().sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
