package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds {@code DUMP} payloads in each form that a sorted set has had, without the server's code. Strings are short. */
enum SortedSetForm {
    TEXT_SCORES(3),
    BINARY_SCORES(5),
    ZIPLIST(12),
    LISTPACK(17);

    private static final int RDB_VERSION = 10;

    private final int typeByte;

    SortedSetForm(int typeByte) {
        this.typeByte = typeByte;
    }

    /** Members and scores alternate, with spaces between. */
    String payload(String entries) {
        return sealed(value(entries));
    }

    /** The type byte and the value, one char for each byte. */
    String value(String entries) {
        List<String> words = entries.isEmpty() ? List.of() : List.of(entries.split(" "));
        return (char) typeByte
                + switch (this) {
                    case TEXT_SCORES -> pairs(words, SortedSetForm::textScore);
                    case BINARY_SCORES -> pairs(words, SortedSetForm::binaryScore);
                    case ZIPLIST -> counted(ziplist(words));
                    case LISTPACK -> counted(listpack(words));
                };
    }

    /** Appends the version and a valid checksum. */
    static String sealed(String value) {
        String checked = value + littleEndian(RDB_VERSION, 2);
        long crc = 0;
        for (int bit = 0; bit < 8 * checked.length(); bit++) {
            long carry = (crc ^ (checked.charAt(bit / 8) >> (bit % 8))) & 1;
            crc = (crc >>> 1) ^ (carry * Long.reverse(0xAD93D23594C935A9L));
        }
        return checked + littleEndian(crc, 8);
    }

    private static String pairs(List<String> words, UnaryOperator<String> score) {
        StringBuilder out = new StringBuilder().append((char) ((words.size() + 1) / 2));
        for (int i = 0; i < words.size(); i++) {
            out.append(i % 2 == 0 ? counted(words.get(i)) : score.apply(words.get(i)));
        }
        return out.toString();
    }

    private static String textScore(String score) {
        int special = List.of("nan", "inf", "-inf").indexOf(score);
        return special < 0 ? counted(score) : littleEndian(253L + special, 1);
    }

    private static String binaryScore(String score) {
        double value = Double.parseDouble(score.replace("inf", "Infinity").replace("nan", "NaN"));
        return littleEndian(Double.doubleToLongBits(value), 8);
    }

    private static String ziplist(List<String> words) {
        StringBuilder body = new StringBuilder();
        int lastLength = 0;
        for (String word : words) {
            body.append((char) lastLength).append(counted(word));
            lastLength = 2 + word.length();
        }
        return sized(littleEndian(10L + body.length() - lastLength, 4) + littleEndian(words.size(), 2) + body);
    }

    private static String listpack(List<String> words) {
        StringBuilder body = new StringBuilder(littleEndian(words.size(), 2));
        words.forEach(
                word -> body.append((char) (0x80 | word.length())).append(word).append((char) (1 + word.length())));
        return sized(body.toString());
    }

    private static String sized(String body) {
        return littleEndian(body.length() + 5L, 4) + body + '\u00ff';
    }

    private static String counted(String bytes) {
        assertTrue(bytes.length() < 64, "a longer string needs another encoding");
        return (char) bytes.length() + bytes;
    }

    private static String littleEndian(long value, int byteCount) {
        byte[] bytes = new byte[Long.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putLong(value);
        return new String(bytes, 0, byteCount, ISO_8859_1);
    }
}
