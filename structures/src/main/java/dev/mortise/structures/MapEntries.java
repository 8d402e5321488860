package dev.mortise.structures;

import dev.mortise.api.Bytes;

/**
 * The layout of a key and its value, as {@link PackedMap} and {@link BytesTable} keep them.
 *
 * <pre>
 * dead (1 bit), key length below 127 (7 bits) | value length (1)                | key | value
 * dead (1 bit), 127 (7 bits)                  | key length (4), value length (4) | key | value
 * </pre>
 */
final class MapEntries {
    private static final int DEAD = 0x80;
    private static final int LONG_FORM = 0x7F;
    private static final int MAX_SHORT_VALUE = 0xFF;
    private static final int SHORT_HEADER = 2;
    private static final int LONG_HEADER = 1 + 2 * Integer.BYTES;

    private MapEntries() {}

    static long sizeFor(Bytes key, Bytes value) {
        return (long) (needLongForm(key, value) ? LONG_HEADER : SHORT_HEADER) + key.length() + value.length();
    }

    private static boolean needLongForm(Bytes key, Bytes value) {
        return key.length() >= LONG_FORM || value.length() > MAX_SHORT_VALUE;
    }

    static void write(byte[] array, int at, Bytes key, Bytes value) {
        if (needLongForm(key, value)) {
            array[at] = LONG_FORM;
            LittleEndian.putInt(array, at + 1, key.length());
            LittleEndian.putInt(array, at + 1 + Integer.BYTES, value.length());
        } else {
            array[at] = (byte) key.length();
            array[at + 1] = (byte) value.length();
        }
        int keyStart = keyStart(array, at);
        key.copyTo(array, keyStart);
        if (!value.isEmpty()) {
            value.copyTo(array, keyStart + key.length());
        }
    }

    static int size(byte[] array, int at) {
        return keyStart(array, at) - at + keyLength(array, at) + valueLength(array, at);
    }

    static Bytes key(byte[] array, int at) {
        return Bytes.wrap(array, keyStart(array, at), keyLength(array, at));
    }

    static Bytes value(byte[] array, int at) {
        return Bytes.wrap(array, keyStart(array, at) + keyLength(array, at), valueLength(array, at));
    }

    /** The value of an entry in any set, for copying one form to another. */
    static Bytes valueAt(BytesSet set, long position) {
        return set instanceof BytesMap map ? map.valueAt(position) : Bytes.EMPTY;
    }

    static boolean hasKey(byte[] array, int at, Bytes key) {
        int length = key.length();
        int start = keyStart(array, at);
        // Keys tend to share their start, so most are told apart by their last byte.
        return keyLength(array, at) == length
                && (length == 0 || (array[start + length - 1] == key.get(length - 1) && key.isAt(array, start)));
    }

    static boolean isDead(byte[] array, int at) {
        return (array[at] & DEAD) != 0;
    }

    static void markDead(byte[] array, int at) {
        array[at] |= (byte) DEAD;
    }

    private static boolean isLong(byte[] array, int at) {
        return (array[at] & LONG_FORM) == LONG_FORM;
    }

    private static int keyStart(byte[] array, int at) {
        return at + (isLong(array, at) ? LONG_HEADER : SHORT_HEADER);
    }

    private static int keyLength(byte[] array, int at) {
        return isLong(array, at) ? LittleEndian.getInt(array, at + 1) : array[at] & LONG_FORM;
    }

    private static int valueLength(byte[] array, int at) {
        return isLong(array, at) ? LittleEndian.getInt(array, at + 1 + Integer.BYTES) : array[at + 1] & 0xFF;
    }
}
