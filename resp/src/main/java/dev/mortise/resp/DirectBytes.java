package dev.mortise.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;

/** Copies bytes into pooled buffers outside the heap, which is where a socket takes them from. */
final class DirectBytes {
    /** A much larger buffer would be asked of the system, and cleared, each time. */
    private static final int MAX_PIECE = 256 * 1024;

    private DirectBytes() {}

    static ByteBuf copyOf(byte[] bytes, int offset, int length) {
        if (length <= MAX_PIECE) {
            return ByteBufAllocator.DEFAULT.directBuffer(length).writeBytes(bytes, offset, length);
        }
        CompositeByteBuf pieces = noPieces();
        append(pieces, bytes, offset, length);
        return pieces;
    }

    static CompositeByteBuf noPieces() {
        return ByteBufAllocator.DEFAULT.compositeDirectBuffer(Integer.MAX_VALUE);
    }

    /** Appends all, or nothing if memory runs out. */
    static void append(CompositeByteBuf pieces, byte[] bytes, int offset, int length) {
        int before = pieces.capacity();
        try {
            for (int left = length; left > 0; left -= MAX_PIECE) {
                pieces.addComponent(true, copyOf(bytes, offset + length - left, Math.min(left, MAX_PIECE)));
            }
        } catch (OutOfMemoryError e) {
            pieces.capacity(before);
            throw e;
        }
    }
}
