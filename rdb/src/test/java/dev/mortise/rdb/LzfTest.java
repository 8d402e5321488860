package dev.mortise.rdb;

import static dev.mortise.rdb.Samples.assertMalformed;
import static dev.mortise.rdb.Samples.hex;
import static dev.mortise.rdb.Samples.noise;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LzfTest {
    private final Random random = new Random(1);
    private final Lzf lzf = new Lzf(256);

    @Test
    void oneEncoderServesManyInputs() {
        int shrunk = 0;
        for (int i = 0; i < 5000; i++) {
            Bytes array = Bytes.wrap(noise(random, random.nextInt(40, 600), 1 << random.nextInt(9)));
            shrunk += shrinksAndReadsBack(array.slice(random.nextInt(10), array.length() - random.nextInt(10))) ? 1 : 0;
        }
        assertTrue(shrunk > 1000 && shrunk < 5000);
    }

    @ParameterizedTest
    @ValueSource(ints = {65_534, 65_535, 65_536, 65_550, 65_551, 131_071, 1_000_000})
    void longInputIsJoinedFromChunks(int length) {
        assertTrue(shrinksAndReadsBack(Bytes.wrap(new byte[length])));
        assertTrue(shrinksAndReadsBack(Bytes.wrap(noise(random, length, 3))));
        assertTrue(shrinksAndReadsBack(Bytes.wrap(ByteBuffer.allocate(length)
                .put(length / 2, noise(random, length / 2, 256))
                .array())));
        assertFalse(shrinksAndReadsBack(Bytes.wrap(noise(random, length, 256))));
    }

    @Test
    void lengthThatTheInputCannotReachIsRefusedUnallocated() {
        assertMalformed("impossible length", () -> Lzf.decompress(hex("00 61 e0ff00"), Integer.MAX_VALUE));
    }

    @ParameterizedTest
    @CsvSource({"00 61 2001,4", "00 61 2000,3", "00 61 2000,5", "00 61 0062,1", "02 61,3", "00 61 e0,20"})
    void dataMustFillTheAnnouncedLengthExactlyFromItsOwnBytes(String compressed, int length) {
        assertMalformed("damaged", () -> Lzf.decompress(hex(compressed), length));
    }

    @Test
    void everyTruncationIsRefused() {
        byte[] compressed = lzf.compress(Bytes.wrap(noise(random, 1000, 3))).toArray();
        for (int length = 0; length < compressed.length; length++) {
            byte[] cut = Arrays.copyOf(compressed, length);
            assertMalformed("compressed string", () -> Lzf.decompress(cut, 1000));
        }
    }

    private boolean shrinksAndReadsBack(Bytes input) {
        Bytes compressed = lzf.compress(input);
        if (compressed != null) {
            assertTrue(compressed.length() <= input.length() - 4);
            assertArrayEquals(input.toArray(), Lzf.decompress(compressed.toArray(), input.length()));
        }
        return compressed != null;
    }
}
