package dev.mortise.types.stream;

import dev.mortise.api.Bytes;

/** Reads or writes numbers of seven bits to a byte, and strings that follow their length. */
final class PageCursor {
    static final int MAX_NUMBER_LENGTH = 10;
    static final int MAX_STRING_OVERHEAD = 5;

    private final byte[] page;
    private int position;

    PageCursor(byte[] page, int position) {
        this.page = page;
        this.position = position;
    }

    int position() {
        return position;
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = page[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    Bytes string() {
        int length = (int) number();
        position += length;
        return Bytes.wrap(page, position - length, length);
    }

    void put(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            page[position++] = (byte) (rest | 0x80);
        }
        page[position++] = (byte) rest;
    }

    void put(Bytes string) {
        put(string.length());
        string.copyTo(page, position);
        position += string.length();
    }
}
