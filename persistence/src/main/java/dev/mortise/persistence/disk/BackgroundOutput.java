package dev.mortise.persistence.disk;

import java.io.IOException;
import java.io.OutputStream;

/** Collects bytes in a few buffers, and has another thread write each to a stream. Closing it leaves that stream open. */
public final class BackgroundOutput extends OutputStream {
    private static final int BUFFER_SIZE = 120 * 1024;
    private static final int DEPTH = 7;

    private final OutputStream out;
    private final Stage stage = new Stage("output", DEPTH);

    /** One more than can be under way, so the next in turn is always free. */
    private final byte[][] buffers = new byte[DEPTH + 1][BUFFER_SIZE];

    private int current;
    private int size;

    public BackgroundOutput(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int step = Math.min(length - done, BUFFER_SIZE - size);
            System.arraycopy(source, offset + done, buffers[current], size, step);
            done += step;
            size += step;
            if (size == BUFFER_SIZE) {
                handOver();
            }
        }
    }

    private void handOver() throws IOException {
        byte[] full = buffers[current];
        int length = size;
        stage.submit(() -> out.write(full, 0, length));
        current = (current + 1) % buffers.length;
        size = 0;
    }

    /** Waits until all has been written. */
    @Override
    public void flush() throws IOException {
        handOver();
        stage.finish();
    }

    @Override
    public void close() {
        stage.close();
    }
}
