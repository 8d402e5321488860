package dev.mortise.persistence;

import dev.mortise.aof.AofBatch;
import dev.mortise.api.Bytes;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** A file of batches that only grows. One thread may sync it while another appends. */
final class LogFile implements Closeable {
    private final OpenFile file;

    private volatile long size;
    private volatile long syncedSize;

    LogFile(Disk disk, Path path) throws IOException {
        file = disk.openToWrite(path);
        try {
            size = file.size();
            sync(); // A process that was killed may have left writes that a power cut could still take back.
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** After a failure the same batch must be appended again. It overwrites whatever part got through. */
    void append(AofBatch batch) throws IOException {
        long start = size;
        Bytes bytes = batch.seal(start, start - syncedSize);
        try {
            file.write(start, bytes.array(), bytes.offset(), bytes.length());
        } catch (IOException e) {
            dropUnfinishedWrite(e);
            throw e;
        }
        size = start + bytes.length();
    }

    /** A start would need room to set it aside, and there may be none. */
    private void dropUnfinishedWrite(IOException cause) {
        try {
            file.truncate(size);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }

    void sync() throws IOException {
        long upTo = size;
        if (upTo > syncedSize) {
            file.sync();
            syncedSize = upTo;
        }
    }

    /** Ends a synced file in an empty batch, after which no damage before it can pass for a power cut's. */
    void markSynced() throws IOException {
        AofBatch empty = new AofBatch();
        byte[] mark = empty.seal(size, 0).toArray();
        if (size > 0
                && !Arrays.equals(
                        mark, file.inputFrom(Math.max(0, size - mark.length)).readNBytes(mark.length))) {
            append(empty);
        }
    }

    long syncedSize() {
        return syncedSize;
    }

    long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
