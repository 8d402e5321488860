package dev.mortise.replication;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A snapshot that ends with a mark. A primary sends nothing after that until it is answered, so only the end of a read can be it. */
final class MarkedInput extends BlockInput {
    private final InputStream in;
    private final byte[] mark;
    private final byte[] buffer = new byte[128 * 1024];
    private int start;
    private int end;
    private boolean ended;

    MarkedInput(InputStream in, byte[] mark) {
        this.in = in;
        this.mark = mark;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        while (!ended && end - start <= mark.length) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
            int count = in.read(buffer, end, buffer.length - end);
            if (count < 0) {
                throw new EOFException("the connection was closed in the middle of the snapshot");
            }
            end += count;
            ended = end >= mark.length && Arrays.equals(buffer, end - mark.length, end, mark, 0, mark.length);
        }
        int count = Math.min(length, end - start - mark.length);
        System.arraycopy(buffer, start, target, offset, count);
        start += count;
        return count == 0 && length > 0 ? -1 : count;
    }
}
