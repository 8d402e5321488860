package dev.mortise.persistence;

import dev.mortise.api.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** A file that only grows. It uses no channel, which an interrupt of the calling thread would close. */
class LogFile implements Closeable {
    private final RandomAccessFile file;
    private volatile long size;
    private boolean atEnd;

    LogFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        size = file.length();
    }

    /** After a failure the same bytes must be appended again. They overwrite whatever part got through. */
    void append(Bytes bytes) throws IOException {
        long start = size;
        if (!atEnd) {
            file.seek(start);
        }
        atEnd = false;
        file.write(bytes.array(), bytes.offset(), bytes.length());
        atEnd = true;
        size = start + bytes.length();
    }

    void sync() throws IOException {
        file.getFD().sync();
    }

    long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
