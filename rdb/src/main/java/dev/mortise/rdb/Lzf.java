package dev.mortise.rdb;

import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import com.ning.compress.lzf.impl.VanillaChunkEncoder;
import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bare LZF data, as RDB has it, from a library that works in chunks with headers. Chunks refer to nothing before them,
 * so they can be joined. The "vanilla" classes are the ones that do not use {@code Unsafe}.
 */
final class Lzf extends VanillaChunkEncoder {
    /** Three bytes stand for at most 264. */
    private static final int MAX_EXPANSION = 88;

    private static final int MIN_CHUNK_LENGTH = 16;

    /** Sizes the hash table for the input that is expected; longer input works too. */
    Lzf(int expectedLength) {
        super(Math.min(expectedLength, LZFChunk.MAX_CHUNK_LEN), true);
    }

    /** Returns null unless compression saves at least four bytes. Gives up early on long input that does not shrink. */
    @Nullable
    Bytes compress(Bytes input) {
        byte[] output = new byte[worstCase(Math.min(input.length(), LZFChunk.MAX_CHUNK_LEN))];
        int size = 0;
        for (int done = 0; done < input.length(); ) {
            int left = input.length() - done;
            int length =
                    left <= LZFChunk.MAX_CHUNK_LEN ? left : Math.min(LZFChunk.MAX_CHUNK_LEN, left - MIN_CHUNK_LENGTH);
            if (output.length - size < worstCase(length)) {
                output = Arrays.copyOf(output, (int) Math.min(Integer.MAX_VALUE - 8, 2L * size + worstCase(length)));
            }
            size = tryCompress(input.array(), input.offset() + done, input.offset() + done + length, output, size);
            done += length;
            if (size > done - 4) {
                return null;
            }
        }
        return Bytes.wrap(output, 0, size);
    }

    private static int worstCase(int length) {
        return length + length / 32 + 16;
    }

    static byte[] decompress(byte[] compressed, int length) {
        if (length == 0 || length > (long) compressed.length * MAX_EXPANSION) {
            throw new MalformedDataException("a compressed string has an impossible length");
        }
        byte[] output = new byte[length];
        try {
            new VanillaChunkDecoder().decodeChunk(compressed, 0, compressed.length, output, 0, length);
        } catch (LZFException | IndexOutOfBoundsException e) {
            throw new MalformedDataException("a compressed string is damaged", e);
        }
        return output;
    }
}
