package dev.mortise.types.packed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackedListsTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({
        "LISTPACK, 0000 ff, ''",
        "LISTPACK, 0200 8001 826869 03 ff, ' hi'",
        "LISTPACK, 0200 0001 7f01 ff, 0 127",
        "LISTPACK, 0400 c08002 cfff02 d00002 dfff02 ff, 128 4095 -4096 -1",
        "LISTPACK, 0200 f1ff7f03 f1008003 ff, 32767 -32768",
        "LISTPACK, 0200 f2ffff7f04 f200008004 ff, 8388607 -8388608",
        "LISTPACK, 0200 f3ffffff7f05 f30000008005 ff, 2147483647 -2147483648",
        "LISTPACK, 0200 f4ffffffffffffff7f09 f4000000000000008009 ff, 9223372036854775807 -9223372036854775808",
        "LISTPACK, ffff 0101 0201 ff, 1 2",
        "ZIPLIST, 0a000000 0000 ff, ''",
        "ZIPLIST, 0c000000 0200 0000 02026869 ff, ' hi'",
        "ZIPLIST, 0c000000 0200 00f1 02fd ff, 0 12",
        "ZIPLIST, 0d000000 0200 00fe80 03c0ff7f ff, -128 32767",
        "ZIPLIST, 0f000000 0200 00f0000080 05d0ffffff7f ff, -8388608 2147483647",
        "ZIPLIST, 0a000000 0100 00e00000000000000080 ff, -9223372036854775808",
        "ZIPLIST, 0c000000 0200 00f2 fe02000000f3 ff, 1 2", // A short length may be left in the long form.
    })
    void readsEachEncoding(PackedFormat format, String hex, String expected) {
        assertEquals(
                expected, format.read(sized(hex)).stream().map(Bytes::toString).collect(Collectors.joining(" ")));
    }

    @ParameterizedTest
    @CsvSource({
        "LISTPACK, 0200 0101 ff, its count is wrong",
        "LISTPACK, 0100 0101 ff00, bytes follow its end",
        "LISTPACK, 0100 0101, ends early",
        "LISTPACK, 0100 0102 ff, length is wrong",
        "LISTPACK, 0100 0181 ff, length is wrong",
        "LISTPACK, 0100 f501 ff, unknown encoding",
        "LISTPACK, 0100 f0ffffffff ff, reaches past its end",
        "ZIPLIST, 0a000000 0200 00f1 ff, its count is wrong",
        "ZIPLIST, 0a000000 0100 00f1 ff00, bytes follow its end",
        "ZIPLIST, 0b000000 0100 00f1 ff, offset of its last element",
        "ZIPLIST, 0c000000 0200 00f1 03f1 ff, length is wrong",
        "ZIPLIST, 0a000000 0100 00c1 ff, unknown encoding",
        "ZIPLIST, 0a000000 0100 0080ffffffff ff, reaches past its end",
    })
    void namesTheDamage(PackedFormat format, String hex, String problem) {
        String message = assertThrows(MalformedDataException.class, () -> format.read(sized(hex)))
                .getMessage();

        assertTrue(message.contains(problem), message);
    }

    /** The element takes 16,383 bytes. That fits two bytes of back-length, and Redis has long written three. */
    @ParameterizedTest
    @ValueSource(strings = {"7fff", "00ffff"})
    void readsBothBackLengthsAtABoundary(String backLength) {
        byte[] listpack = sized("0200 f0fa3f0000" + "78".repeat(16_378) + backLength + "0701 ff");

        assertEquals(List.of(Bytes.of("x".repeat(16_378)), Bytes.of(7)), PackedLists.listpack(listpack));
    }

    @ParameterizedTest
    @EnumSource
    void readsStringsAroundEachBoundaryOfLength(PackedFormat format) {
        List<Bytes> elements = IntStream.of(64, 128, 254, 4096, 16_384)
                .flatMap(boundary -> IntStream.rangeClosed(boundary - 8, boundary + 1))
                .mapToObj(this::noise)
                .toList();

        assertEquals(elements, format.read(format.write(elements)));
    }

    @ParameterizedTest
    @EnumSource
    void readsMoreElementsThanTheHeaderCanCount(PackedFormat format) {
        List<Bytes> elements = IntStream.range(0, 70_000).mapToObj(Bytes::of).toList();

        assertEquals(elements, format.read(format.write(elements)));
    }

    @ParameterizedTest
    @EnumSource
    void refusesEveryTruncationEvenWithItsLengthCorrected(PackedFormat format) {
        byte[] whole = format.write(List.of(noise(3), noise(300), noise(0), noise(70)));
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThrows(MalformedDataException.class, () -> format.read(part));
            assertThrows(MalformedDataException.class, () -> format.read(withItsLength(part)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomDamageIsReadOrRefusedAsMalformed(PackedFormat format) {
        int rounds = 30_000;
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            List<Bytes> elements = Stream.generate(() -> noise(random.nextInt(random.nextInt(10) == 0 ? 300 : 10)))
                    .limit(random.nextInt(6))
                    .toList();
            byte[] bytes = format.write(elements);
            assertEquals(elements, format.read(bytes));
            try {
                format.read(damaged(bytes));
            } catch (MalformedDataException expected) {
                refused++;
            }
        }
        assertTrue(refused > rounds / 2 && refused < rounds, refused + " were refused");
    }

    /** The length in the header stays right, or little else would be reached. */
    private byte[] damaged(byte[] intact) {
        byte[] bytes = Arrays.copyOf(intact, intact.length + (random.nextInt(4) == 0 ? random.nextInt(-2, 9) : 0));
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            // Most encodings start with a byte from 0xF0 up.
            bytes[random.nextInt(4, bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 0xF0 : 0, 0x100);
        }
        return withItsLength(bytes);
    }

    private Bytes noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    /** Puts the total length in front. */
    private static byte[] sized(String hex) {
        return withItsLength(HexFormat.of().parseHex("00000000" + hex.replace(" ", "")));
    }

    private static byte[] withItsLength(byte[] bytes) {
        if (bytes.length >= Integer.BYTES) {
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(bytes.length);
        }
        return bytes;
    }
}
