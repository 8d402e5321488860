package dev.mortise.aof;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The annotation line before each logged batch, which Redis and Valkey skip:
 *
 * <pre>#M1 llllllll cccccccc uuuuuuuu zzzzzzzz hhhhhhhh\r\n</pre>
 *
 * <p>The fields are in lower-case hexadecimal: the length of the batch after this line, its CRC-32C, how many
 * of the bytes before this line were not yet synced, how many of the batch's sectors hold only zeros, and the CRC-32C of the line up to that last field. As the line checks itself,
 * a length that reaches past the end of the file means a torn write and not a damaged digit.
 */
record BatchHeader(int length, int checksum, int unsyncedBefore, int blankSectors) {
    static final int SIZE = 50;

    private static final byte[] PREFIX = "#M1 ".getBytes(US_ASCII);
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
    private static final int FIELD_WIDTH = 9;

    /** The header that goes at an offset of a file. */
    static BatchHeader of(Bytes batch, long offset, long unsyncedBefore) {
        return new BatchHeader(
                batch.length(),
                crc(batch.array(), batch.offset(), batch.length()),
                (int) Math.min(unsyncedBefore, Integer.MAX_VALUE),
                PowerCut.countBlankSectors(batch, offset + SIZE));
    }

    boolean matches(Bytes batch) {
        return checksum == crc(batch.array(), batch.offset(), batch.length());
    }

    /**
     * Reads an annotation without its line end, and returns null if it is someone else's.
     *
     * @throws MalformedDataException if it is ours and damaged
     */
    static @Nullable BatchHeader parse(Bytes line) {
        boolean hasPrefix =
                line.length() >= PREFIX.length && line.slice(0, PREFIX.length).equals(Bytes.wrap(PREFIX));
        BatchHeader header = parseFields(line);
        // Either half marks the line as ours, so damage to the prefix cannot switch off the check of a batch.
        if (hasPrefix != (header != null) || (header == null && line.toString().indexOf(0) >= 0)) {
            throw new MalformedDataException("the line before a batch is damaged");
        }
        return header;
    }

    /** Returns null unless all after the prefix is as {@link #writeTo} would have it. */
    static @Nullable BatchHeader parseFields(Bytes line) {
        if (line.length() != SIZE - 2) {
            return null;
        }
        BatchHeader header = new BatchHeader(field(line, 0), field(line, 1), field(line, 2), field(line, 3));
        byte[] expected = new byte[SIZE];
        header.writeTo(expected, 0);
        Bytes fields = line.slice(PREFIX.length, line.length());
        return header.length >= 0 && fields.equals(Bytes.wrap(expected, PREFIX.length, fields.length()))
                ? header
                : null;
    }

    void writeTo(byte[] target, int at) {
        System.arraycopy(PREFIX, 0, target, at, PREFIX.length);
        int next = putField(target, at + PREFIX.length, length, ' ');
        next = putField(target, next, checksum, ' ');
        next = putField(target, next, unsyncedBefore, ' ');
        next = putField(target, next, blankSectors, ' ');
        next = putField(target, next, crc(target, at, next - at), '\r');
        target[next] = '\n';
    }

    private static int putField(byte[] target, int at, int value, char after) {
        for (int i = 0; i < 8; i++) {
            target[at + i] = DIGITS[(value >>> (28 - 4 * i)) & 15];
        }
        target[at + 8] = (byte) after;
        return at + FIELD_WIDTH;
    }

    /** A byte that is no digit gives some wrong number, which the comparison of the whole line then catches. */
    private static int field(Bytes line, int index) {
        int value = 0;
        for (int i = 0; i < 8; i++) {
            value = value << 4 | (Character.digit(line.get(PREFIX.length + index * FIELD_WIDTH + i), 16) & 15);
        }
        return value;
    }

    private static int crc(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
