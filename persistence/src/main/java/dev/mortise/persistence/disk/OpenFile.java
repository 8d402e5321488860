package dev.mortise.persistence.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** A file of a {@link Disk}. One thread may sync it while another writes. An interrupt does not close it. */
public interface OpenFile extends Closeable {
    long size() throws IOException;

    /** Returns how many bytes it read, or -1 at the end. */
    int read(long position, byte[] target, int offset, int length) throws IOException;

    /** After a failure any part of the bytes may be in the file. */
    void write(long position, byte[] source, int offset, int length) throws IOException;

    void truncate(long size) throws IOException;

    void sync() throws IOException;

    /** An unbuffered stream from a position on, which needs no closing. */
    default InputStream inputFrom(long start) {
        return new InputStream() {
            private long position = start;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = OpenFile.this.read(position, target, offset, length);
                position += Math.max(0, count);
                return count;
            }
        };
    }
}
