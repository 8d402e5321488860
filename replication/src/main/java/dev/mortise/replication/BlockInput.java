package dev.mortise.replication;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is made for reading many bytes at a time. */
abstract class BlockInput extends InputStream {
    @Override
    public abstract int read(byte[] target, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
}
