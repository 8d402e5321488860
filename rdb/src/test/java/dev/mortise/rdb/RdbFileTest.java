package dev.mortise.rdb;

import static dev.mortise.api.Keys.NO_DEADLINE;
import static dev.mortise.rdb.Samples.CODEC;
import static dev.mortise.rdb.Samples.assertMalformed;
import static dev.mortise.rdb.Samples.hex;
import static dev.mortise.rdb.Samples.string;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.StoredKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RdbFileTest {
    /** The record of the string {@code k} with the value {@code v}. */
    private static final String KEY = "00 016b 0176";

    private static final String END_WITHOUT_CHECKSUM = "ff 0000000000000000";

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 10_000})
    void writtenKeysAreReadBack(int count) throws IOException {
        List<StoredKey> keys = randomKeys(count);
        assertEquals(keys, read(write(keys)));
    }

    @ParameterizedTest
    @ValueSource(ints = {63, 64, 16_383, 16_384, 600_000})
    void stringMayHaveALengthOfAnyWidthAndExceedTheBuffer(int length) throws IOException {
        Bytes noise = Bytes.wrap(Samples.noise(random, length, 256));
        List<StoredKey> keys = List.of(new StoredKey(0, noise, string("z".repeat(length)), NO_DEADLINE));
        assertEquals(keys, read(write(keys)));
    }

    @Test
    void fileHasTheVersionThatEveryPeerReads() {
        assertEquals("REDIS0009", new String(write(List.of()), 0, 9, US_ASCII));
    }

    @Test
    void fileOfRedisIsRead() throws IOException {
        byte[] file = hex("524544495330303134fa0972656469732d76657205382e382e30fa0a72656469732d62697473c040"
                + "fa056374696d65c2e01a3c6bfa08757365642d6d656dc2b8ba0f00fa08616f662d62617365c000fe00fb0100"
                + "00086772656574696e670568656c6c6ffe03fb0101fc00d8c32cbb03000000016ec1e803ff31f55d33fd45995f");
        assertEquals(
                List.of(
                        new StoredKey(0, Bytes.of("greeting"), string("hello"), NO_DEADLINE),
                        new StoredKey(3, Bytes.of("n"), string("1000"), 4_102_444_800_000L)),
                read(file));
    }

    @Test
    void hintsAreSkippedAndADeadlineServesOneKey() throws IOException {
        String records = "f4 010203 fd 02000000 f8 4100 f9 ff" + KEY + KEY + "fc ffffffffffffffff" + KEY;
        List<StoredKey> keys = read(file("VALKEY080", records + END_WITHOUT_CHECKSUM));
        assertEquals(
                List.of(2000L, NO_DEADLINE, 0L),
                keys.stream().map(StoredKey::deadline).toList());
    }

    @Test
    void oldVersionHasNoChecksum() throws IOException {
        assertEquals(1, read(file("REDIS0004", KEY + "ff")).size());
    }

    @Test
    void lengthOfTheSnapshotTellsWhereALogGoesOn() throws IOException {
        byte[] file = write(randomKeys(5));
        InputStream longer = new ByteArrayInputStream(Arrays.copyOf(file, file.length + 50));
        assertEquals(file.length, RdbReader.read(longer, file.length + 50, CODEC, (key, offset) -> {}));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            REDIS000x |                       | not an RDB file
            REDIS0000 |                       | REDIS0000 is not supported
            REDIS0015 |                       | REDIS0015 is not supported
            REDIS0080 |                       | REDIS0080 is not supported
            VALKEY009 |                       | VALKEY009 is not supported
            REDIS0011 | f5 00                 | a function library
            REDIS0011 | f7 8104000000000000000203 | the module 'BAAAAAAAA'
            REDIS0013 | f3 00                 | key metadata
            REDIS0009 | fe 80ffffffff         | no database 4294967295
            REDIS0009 | fe00 63 016b          | at offset 11, key "k": no loaded type reads RDB type 99
            """)
    void whatCannotBeKeptIsRefusedByName(String header, String records, String problem) {
        assertMalformed(problem, () -> read(file(header, Objects.toString(records, "") + END_WITHOUT_CHECKSUM)));
    }

    @Test
    void everyTruncationIsRefused() {
        byte[] file = write(randomKeys(20));
        for (int length = 0; length < file.length; length++) {
            byte[] cut = Arrays.copyOf(file, length);
            assertMalformed(length < Rdb.HEADER_LENGTH ? "not an RDB file" : "ends early", () -> read(cut));
            InputStream shorterThanPromised = new ByteArrayInputStream(cut);
            assertMalformed(
                    "ends early", () -> RdbReader.read(shorterThanPromised, file.length, CODEC, (key, offset) -> {}));
        }
    }

    /** A changed header may name a version without a checksum, and an early end may have zeros for one. */
    @Test
    void everyChangedByteAfterTheHeaderIsRefused() {
        byte[] file = write(randomKeys(20));
        for (int at = Rdb.HEADER_LENGTH; at < file.length; at++) {
            for (int flip : new int[] {1, 0x40, 0x80, random.nextInt(1, 256)}) {
                byte[] changed = file.clone();
                changed[at] ^= (byte) flip;
                if (changed[at] != (byte) Rdb.OP_END) {
                    assertMalformed("at offset", () -> read(changed));
                }
            }
        }
    }

    @Test
    void failureOfTheStreamIsNotTakenForDamage() throws IOException {
        InputStream closed = InputStream.nullInputStream();
        closed.close();
        byte[] start = Arrays.copyOf(file("REDIS0009", "00 016b 8000080000"), 300_000);
        InputStream failsInsideAValue = new SequenceInputStream(new ByteArrayInputStream(start), closed);
        assertThrows(IOException.class, () -> RdbReader.read(failsInsideAValue, 1_000_000, CODEC, (key, offset) -> {}));
    }

    private List<StoredKey> randomKeys(int count) {
        return Stream.generate(() -> new StoredKey(
                        random.nextInt(3),
                        Samples.text(random),
                        Samples.value(random),
                        random.nextBoolean() ? NO_DEADLINE : random.nextLong(Long.MAX_VALUE)))
                .limit(count)
                .toList();
    }

    private static byte[] write(List<StoredKey> keys) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ChecksumOutput summed = new ChecksumOutput(file);
        RdbWriter writer = new RdbWriter(
                summed, RdbTarget.latest(RdbDialect.REDIS), Set.of(), Map.of("redis-bits", "64"), List.of());
        writer.writeSizeHint(0, keys.size(), 0);
        keys.forEach(writer::write);
        writer.finish();
        assertDoesNotThrow(summed::finish);
        return file.toByteArray();
    }

    private static byte[] file(String header, String records) {
        return hex(HexFormat.of().formatHex(header.getBytes(US_ASCII)) + records);
    }

    private static List<StoredKey> read(byte[] file) throws IOException {
        List<StoredKey> keys = new ArrayList<>();
        assertEquals(
                file.length,
                RdbReader.read(new ByteArrayInputStream(file), file.length, CODEC, (key, offset) -> keys.add(key)));
        return keys;
    }
}
