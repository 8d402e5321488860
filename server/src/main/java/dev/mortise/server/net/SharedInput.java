package dev.mortise.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.nio.ByteBuffer;

/** One buffer for all the reads of an event loop, so that it stays in the cache. Whoever gets it must copy it at once. */
final class SharedInput extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int SIZE = 128 * 1024;
    private static final int MAX_READS_IN_A_ROW = 8;

    private final ByteBuf buffer = Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(SIZE));

    SharedInput() {
        super(MAX_READS_IN_A_ROW);
    }

    @Override
    public MaxMessageHandle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator unused) {
                return buffer.clear().retain();
            }

            @Override
            public int guess() {
                return SIZE;
            }
        };
    }
}
