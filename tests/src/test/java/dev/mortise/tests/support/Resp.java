package dev.mortise.tests.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * RESP as Java values, written apart from the server's own codec so that the two cannot share a mistake.
 *
 * <p>A bulk string is a {@link String} of one char for each byte, so binary values compare with {@code equals}. The other
 * replies are {@link Long}, {@link Double}, {@link Boolean}, {@link BigInteger}, {@link List}, {@link Set}, {@link Map}
 * and the types declared here. No two kinds of reply are equal.
 */
public final class Resp {
    public static final Status OK = new Status("OK");
    public static final Status PONG = new Status("PONG");

    public record Status(String text) {}

    public record Failure(String message) {}

    public record Verbatim(String format, String text) {}

    public record Push(List<Object> elements) {}

    /** RESP2's two ways to say "nothing", and RESP3's one. */
    public enum Nil {
        BULK,
        ARRAY,
        RESP3
    }

    private Resp() {}

    /** Encodes a command. A word is a {@code byte[]}, or anything whose text has one char for each byte. */
    public static byte[] command(Object... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (Object word : words) {
            String text = word instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : word.toString();
            request.append('$')
                    .append(text.length())
                    .append("\r\n")
                    .append(text)
                    .append("\r\n");
        }
        return bytes(request.toString());
    }

    public static byte[] bytes(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        assertTrue(text.equals(new String(bytes, ISO_8859_1)), "text beyond Latin-1 must be passed as bytes");
        return bytes;
    }

    public static Object read(InputStream in) throws IOException {
        int type = nextByte(in);
        String line = line(in);
        return switch (type) {
            case '+' -> new Status(line);
            case '-' -> new Failure(line);
            case ':' -> Long.valueOf(line);
            case '$' -> line.equals("-1") ? Nil.BULK : bulk(in, line);
            case '*' -> line.equals("-1") ? Nil.ARRAY : elements(in, line);
            case '_' -> Nil.RESP3;
            case ',' -> Double.valueOf(line.replace("inf", "Infinity").replace("nan", "NaN"));
            case '#' -> requireNonNull(Map.of("t", true, "f", false).get(line), line);
            case '(' -> new BigInteger(line);
            case '=' -> verbatim(bulk(in, line));
            case '~' -> new LinkedHashSet<>(elements(in, line));
            case '%' -> map(in, line);
            case '>' -> new Push(elements(in, line));
            default -> throw new AssertionError("no reply starts like this: " + (char) type + line);
        };
    }

    private static Verbatim verbatim(String body) {
        return new Verbatim(body.substring(0, 3), body.substring(4));
    }

    private static List<Object> elements(InputStream in, String count) throws IOException {
        List<Object> elements = new ArrayList<>();
        for (int left = Integer.parseInt(count); left > 0; left--) {
            elements.add(read(in));
        }
        return elements;
    }

    private static Map<Object, Object> map(InputStream in, String count) throws IOException {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int left = Integer.parseInt(count); left > 0; left--) {
            assertNull(map.put(read(in), read(in)), "a map repeats a key");
        }
        return map;
    }

    private static String bulk(InputStream in, String length) throws IOException {
        String body = new String(in.readNBytes(Integer.parseInt(length)), ISO_8859_1);
        assertEquals("", line(in), "bytes after the announced length");
        return body;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = nextByte(in); next != '\r'; next = nextByte(in)) {
            line.append((char) next);
        }
        assertEquals('\n', nextByte(in), "the byte after a carriage return");
        return line.toString();
    }

    private static int nextByte(InputStream in) throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException("the server closed the connection");
        }
        return next;
    }
}
