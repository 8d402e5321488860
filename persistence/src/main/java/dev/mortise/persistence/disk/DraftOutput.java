package dev.mortise.persistence.disk;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Fills a new file, and syncs it on another thread as it grows. The last sync then has little left to do, and the log's own
 * never queues behind gigabytes.
 */
final class DraftOutput extends OutputStream {
    private static final long SYNC_INTERVAL_BYTES = 16 << 20;

    private final OpenFile file;
    private final Stage syncs = new Stage("sync", 2);
    private long size;
    private long sizeAtLastSync;

    DraftOutput(OpenFile file) {
        this.file = file;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        file.write(size, source, offset, length);
        size += length;
        if (size - sizeAtLastSync >= SYNC_INTERVAL_BYTES) {
            sizeAtLastSync = size;
            syncs.submit(file::sync);
        }
    }

    void finish() throws IOException {
        syncs.finish();
        file.sync();
    }

    @Override
    public void close() {
        syncs.close();
    }
}
