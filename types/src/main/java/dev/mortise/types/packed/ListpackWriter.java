package dev.mortise.types.packed;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import java.util.Arrays;

/** Builds one listpack. */
public final class ListpackWriter {
    private static final int HEADER_LENGTH = 6;
    /** Room for an element's encoding and its length, and for the end mark. */
    private static final int MAX_FRAMING = 16;

    private byte[] bytes = new byte[256];
    private int size = HEADER_LENGTH;
    private int count;

    public void add(long value) {
        int start = begin(0);
        if (value >= 0 && value < 0x80) {
            put(value, 1);
        } else if (value >= -4096 && value < 4096) {
            put(0xC0 | ((value >> 8) & 0x1F), 1);
            put(value, 1);
        } else {
            int needed = (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / Byte.SIZE + 1;
            put(0xEF + Math.min(needed, 5), 1);
            put(value, needed > 4 ? Long.BYTES : needed);
        }
        putBackLength(size - start);
    }

    /** Text that is how an integer prints becomes that integer, as in Redis. */
    public void add(Bytes text) {
        if (Numbers.isLong(text)) {
            add(Numbers.parseLong(text));
            return;
        }
        int length = text.length();
        int start = begin(length);
        if (length < 64) {
            put(0x80 | length, 1);
        } else if (length < 4096) {
            put(0xE0 | (length >> 8), 1);
            put(length, 1);
        } else {
            put(0xF0, 1);
            put(length, 4);
        }
        text.copyTo(bytes, size);
        size += length;
        putBackLength(size - start);
    }

    /** Returns the listpack. Nothing may be added afterwards. */
    public Bytes finish() {
        put(PackedLists.END, 1);
        int length = size;
        size = 0;
        put(length, 4);
        put(Math.min(count, PackedLists.UNKNOWN_COUNT), 2);
        return Bytes.wrap(bytes, 0, length);
    }

    private int begin(int contentLength) {
        int needed = Math.addExact(size, contentLength + MAX_FRAMING);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(2L * size, BulkLimit.MAX_ARRAY_LENGTH)));
        }
        count++;
        return size;
    }

    /** In the fewest bytes of seven bits, highest first. */
    private void putBackLength(int length) {
        int shift = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(length)) / 7 * 7;
        put(length >>> shift, 1);
        for (shift -= 7; shift >= 0; shift -= 7) {
            put(0x80 | (length >>> shift), 1);
        }
    }

    private void put(long value, int byteCount) {
        for (int i = 0; i < byteCount; i++) {
            bytes[size++] = (byte) (value >>> (Byte.SIZE * i));
        }
    }
}
