package dev.mortise.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only run of bytes in an array: a key, an argument or part of a value.
 *
 * <p>Equality is by content, and order is by unsigned bytes.
 */
public final class Bytes implements Comparable<Bytes> {
    /** No bytes. */
    public static final Bytes EMPTY = wrap(new byte[0]);

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final byte[] array;
    private final int offset;
    private final int length;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** A view of the array, which must not change while the view is in use. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    /** A view of part of the array, which must not change while the view is in use. */
    public static Bytes wrap(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        return new Bytes(array, offset, length);
    }

    /** The text in UTF-8. */
    public static Bytes of(String text) {
        return wrap(text.getBytes(UTF_8));
    }

    /** The number in decimal. */
    public static Bytes of(long value) {
        byte[] digits = new byte[Numbers.MAX_LONG_LENGTH];
        return new Bytes(digits, 0, Numbers.print(value, digits, 0));
    }

    /** The backing array, for copying without a detour. Do not write to it. */
    public byte[] array() {
        return array;
    }

    /** Where these bytes start in {@link #array}. */
    public int offset() {
        return offset;
    }

    /** The number of bytes. */
    public int length() {
        return length;
    }

    /** Whether the length is 0. */
    public boolean isEmpty() {
        return length == 0;
    }

    /** The byte at an index, which counts from the start of this view. */
    public byte get(int index) {
        return array[offset + Objects.checkIndex(index, length)];
    }

    /** A view from {@code from} up to, but without, {@code to}. */
    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return new Bytes(array, offset + from, to - from);
    }

    /** The same bytes in an array of their own. */
    public Bytes copy() {
        return wrap(toArray());
    }

    /** A new array of these bytes. */
    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    /** Copies all the bytes into an array, from an index of it on. */
    public void copyTo(byte[] target, int at) {
        copy(array, offset, target, at, length);
    }

    /**
     * As {@link System#arraycopy} between two arrays. For a few bytes it is faster: the JVM's wide vector moves would also
     * fetch the cache line after them.
     */
    @SuppressWarnings("ReferenceEquality")
    public static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (length < Long.BYTES || length > 4 * Long.BYTES || source == target) {
            System.arraycopy(source, from, target, at, length);
            return;
        }
        int last = length - Long.BYTES;
        LONGS.set(target, at, (long) LONGS.get(source, from));
        LONGS.set(target, at + last, (long) LONGS.get(source, from + last));
        if (length > 2 * Long.BYTES) {
            LONGS.set(target, at + Long.BYTES, (long) LONGS.get(source, from + Long.BYTES));
            LONGS.set(target, at + last - Long.BYTES, (long) LONGS.get(source, from + last - Long.BYTES));
        }
    }

    /** Whether these bytes spell the ASCII word, in any letter case. */
    public boolean is(String word) {
        if (word.length() != length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (lowerCase(array[offset + i]) != lowerCase(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static int lowerCase(int character) {
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Bytes other && other.length == length && isAt(other.array, other.offset);
    }

    /** Whether an array has these bytes at an index. It spares short ones a vector load, as {@link #copy} does. */
    public boolean isAt(byte[] other, int at) {
        if (length < Long.BYTES || length > 8 * Long.BYTES) {
            return Arrays.equals(array, offset, offset + length, other, at, at + length);
        }
        int last = length - Long.BYTES;
        long difference = (long) LONGS.get(array, offset + last) ^ (long) LONGS.get(other, at + last);
        difference |= (long) LONGS.get(array, offset) ^ (long) LONGS.get(other, at);
        for (int i = Long.BYTES; i < last; i += Long.BYTES) {
            difference |= (long) LONGS.get(array, offset + i) ^ (long) LONGS.get(other, at + i);
        }
        return difference == 0;
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = offset; i < offset + length; i++) {
            hash = 31 * hash + array[i];
        }
        return hash;
    }

    /** The bytes read as UTF-8. */
    @Override
    public String toString() {
        return new String(array, offset, length, UTF_8);
    }

    /** The start of the bytes in quotes, with escapes for all but printable ASCII: safe to put in a message. */
    public String quoted() {
        return quoted(100);
    }

    /** As {@link #quoted()}, for up to this many bytes. */
    public String quoted(int limit) {
        int shown = Math.min(length, limit);
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < shown; i++) {
            byte b = get(i);
            if (b < ' ' || b > '~') {
                text.append("\\x").append(HexFormat.of().toHexDigits(b));
            } else {
                text.append(b == '"' || b == '\\' ? "\\" : "").append((char) b);
            }
        }
        return text.append(shown < length ? "\"..." : "\"").toString();
    }
}
