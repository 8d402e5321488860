package dev.mortise.replication;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A snapshot whose length was announced. The changes follow it at once. */
final class SizedInput extends BlockInput {
    private final InputStream in;
    private long left;

    SizedInput(InputStream in, long size) {
        this.in = in;
        this.left = size;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (left == 0) {
            return -1;
        }
        int count = in.read(target, offset, (int) Math.min(length, left));
        if (count < 0) {
            throw new EOFException("the connection was closed in the middle of the snapshot");
        }
        left -= count;
        return count;
    }
}
