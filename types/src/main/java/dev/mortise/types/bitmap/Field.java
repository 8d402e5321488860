package dev.mortise.types.bitmap;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import dev.mortise.types.string.StringEditor;

/**
 * The place of an integer in a string, highest bit first.
 *
 * @param offset in bits
 * @param width 1 to 64 bits, or to 63 if it has no sign
 */
record Field(long offset, int width, boolean signed) {

    /** Reads the offset of a single bit. */
    static Field nextBit(Call call) {
        return new Field(offset(call, call.args().next(), 1), 1, false);
    }

    /** Reads a type such as {@code i16}, and an offset that is in bits or, after {@code #}, in fields of that type. */
    static Field next(Call call) {
        Bytes type = call.args().next();
        boolean signed = startsWith(type, 'i');
        long width = signed || startsWith(type, 'u') ? Numbers.parseOr(rest(type), 0) : 0;
        if (width < 1 || width > (signed ? Long.SIZE : Long.SIZE - 1)) {
            throw new CommandException(
                    "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.");
        }
        Bytes place = call.args().next();
        long offset = startsWith(place, '#') ? offset(call, rest(place), width) : offset(call, place, 1);
        return new Field(offset, (int) width, signed);
    }

    private static long offset(Call call, Bytes text, long unit) {
        long count = Numbers.parseOr(text, -1);
        long limit = (long) BulkLimit.of(call) * Byte.SIZE;
        if (count < 0 || count >= limit || count * unit >= limit) {
            throw new CommandException("ERR bit offset is not an integer or out of range");
        }
        return count * unit;
    }

    private static boolean startsWith(Bytes word, char first) {
        return !word.isEmpty() && word.get(0) == first;
    }

    private static Bytes rest(Bytes word) {
        return word.slice(1, word.length());
    }

    long max() {
        return (1L << (signed ? width - 1 : width)) - 1;
    }

    long min() {
        return signed ? -max() - 1 : 0;
    }

    /** The value that the field has when it is given the low bits of this one. */
    long wrap(long value) {
        int unused = Long.SIZE - width;
        return signed ? value << unused >> unused : value << unused >>> unused;
    }

    /** The bit after its last. */
    long end() {
        return offset + width;
    }

    /** Pads the string if it ends before the field does. */
    void makeRoom(StringEditor string) {
        int length = Bits.byteOf(end() - 1) + 1;
        if (string.length() < length) {
            string.resize(length);
        }
    }

    long get(Bytes string) {
        long bits = 0;
        for (int at = Bits.byteOf(offset); at <= Bits.byteOf(end() - 1); at++) {
            long octet = at < string.length() ? string.get(at) & 0xFF : 0;
            bits |= shiftLeft(octet, bitsAfter(at));
        }
        return wrap(bits);
    }

    void set(byte[] string, long value) {
        long mask = -1L >>> (Long.SIZE - width);
        for (int at = Bits.byteOf(offset); at <= Bits.byteOf(end() - 1); at++) {
            int shift = -bitsAfter(at);
            string[at] = (byte) ((string[at] & ~shiftLeft(mask, shift)) | shiftLeft(value & mask, shift));
        }
    }

    /** How far the field goes on after a byte. It is negative if the field ends inside it. */
    private int bitsAfter(int index) {
        return (int) (end() - (index + 1L) * Byte.SIZE);
    }

    private static long shiftLeft(long bits, int distance) {
        return distance >= 0 ? bits << distance : bits >>> -distance;
    }
}
