package dev.mortise.rdb;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Passes on the bytes of a file or a payload, and ends them in their checksum. */
public final class ChecksumOutput extends FilterOutputStream {
    private long checksum;

    public ChecksumOutput(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        checksum = Crc64.update(checksum, bytes, offset, length);
        out.write(bytes, offset, length);
    }

    public void finish() throws IOException {
        out.write(ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(checksum)
                .array());
    }
}
