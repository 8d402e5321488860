package dev.mortise.types.packed;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Decodes listpacks, intsets, and the older ziplists and zipmaps. An integer element is given as its digits. */
public final class PackedLists {
    static final int END = 0xFF;
    static final int UNKNOWN_COUNT = 0xFFFF;

    /** As a zipmap's count it means "unknown", and as a length that four bytes follow. */
    private static final int ZIPMAP_LARGE = 0xFE;

    private final String format;
    private final ByteBuffer in;
    private final List<Bytes> elements = new ArrayList<>();

    private PackedLists(String format, byte[] bytes) {
        this.format = format;
        this.in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns views of the elements, or throws {@link MalformedDataException}. */
    public static List<Bytes> listpack(byte[] bytes) {
        return new PackedLists("a listpack", bytes).read(list -> list.readFramed(PackedLists::readListpack));
    }

    /** Returns views of the elements, or throws {@link MalformedDataException}. */
    public static List<Bytes> ziplist(byte[] bytes) {
        return new PackedLists("a ziplist", bytes).read(list -> list.readFramed(PackedLists::readZiplist));
    }

    /** Returns views of each key and its value, or throws {@link MalformedDataException}. */
    public static List<Bytes> zipmap(byte[] bytes) {
        return new PackedLists("a zipmap", bytes).read(PackedLists::readZipmap);
    }

    /** Returns the elements, or throws {@link MalformedDataException}. */
    public static List<Bytes> intset(byte[] bytes) {
        return new PackedLists("an intset", bytes).read(PackedLists::readIntset);
    }

    private List<Bytes> read(Consumer<PackedLists> reader) {
        try {
            reader.accept(this);
            return elements;
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new MalformedDataException(format + " ends early", e);
        }
    }

    /** The body reads up to the end mark, and returns the count that the header gave. */
    private void readFramed(ToIntFunction<PackedLists> body) {
        check(in.getInt() == in.capacity(), "its length is wrong");
        int count = body.applyAsInt(this);
        checkEnd(count == UNKNOWN_COUNT || count == elements.size());
    }

    private void checkEnd(boolean countIsRight) {
        check(in.remaining() == 1, "bytes follow its end");
        check(countIsRight, "its count is wrong");
    }

    private void readZipmap() {
        long count = unsigned(1);
        while (!atEnd()) {
            elements.add(string(zipmapLength()));
            long valueLength = zipmapLength();
            long spare = unsigned(1);
            elements.add(string(valueLength));
            string(spare);
        }
        checkEnd(count >= ZIPMAP_LARGE || 2 * count == elements.size());
    }

    private long zipmapLength() {
        long first = unsigned(1);
        check(first != END, "a key has no value");
        return first == ZIPMAP_LARGE ? unsigned(4) : first;
    }

    private void readIntset() {
        long width = unsigned(4);
        check(width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES, "its width is unknown");
        check(unsigned(4) * width == in.remaining(), "its count is wrong");
        for (long last = 0; in.hasRemaining(); ) {
            long number = signedNumber((int) width);
            check(elements.isEmpty() || number > last, "its elements are out of order");
            elements.add(Bytes.of(number));
            last = number;
        }
    }

    private int readListpack() {
        int count = (int) unsigned(2);
        while (!atEnd()) {
            int start = in.position();
            elements.add(listpackElement((int) unsigned(1)));
            skipBackLength(in.position() - start);
        }
        return count;
    }

    private Bytes listpackElement(int first) {
        if (first < 0x80) {
            return Bytes.of(first);
        }
        if (first < 0xC0) {
            return string(first & 0x3F);
        }
        if (first < 0xF0) {
            long twelveBits = (first & 0x0FL) << 8 | unsigned(1);
            return first >= 0xE0 ? string(twelveBits) : Bytes.of(first < 0xD0 ? twelveBits : twelveBits - 4096);
        }
        return switch (first) {
            case 0xF0 -> string(unsigned(4));
            case 0xF1, 0xF2, 0xF3 -> signed(first - 0xEF);
            case 0xF4 -> signed(8);
            default -> throw damaged("an element has the unknown encoding " + first);
        };
    }

    /** An element ends in its own length, seven bits to a byte. Older servers add a byte for 2^14 - 1, 2^21 - 1 and 2^28 - 1. */
    private void skipBackLength(int length) {
        long stated = unsigned(1);
        check(stated < 0x80, "an element's length is wrong");
        for (int count = 1; stated < length && count < 5; count++) {
            stated = stated << 7 | (unsigned(1) & 0x7F);
        }
        check(stated == length, "an element's length is wrong");
    }

    private int readZiplist() {
        long statedLastStart = unsigned(4);
        int count = (int) unsigned(2);
        int lastStart = in.position();
        while (!atEnd()) {
            int start = in.position();
            long previousLength = unsigned(1);
            check(
                    (previousLength == 0xFE ? unsigned(4) : previousLength) == start - lastStart,
                    "an element's length is wrong");
            elements.add(ziplistElement((int) unsigned(1)));
            lastStart = start;
        }
        check(statedLastStart == lastStart, "the offset of its last element is wrong");
        return count;
    }

    private Bytes ziplistElement(int first) {
        if (first < 0x80) {
            return string(first < 0x40 ? first : (first & 0x3FL) << 8 | unsigned(1));
        }
        if (first >= 0xF1 && first <= 0xFD) {
            return Bytes.of(first - 0xF1L);
        }
        return switch (first) {
            case 0x80 -> string(Integer.toUnsignedLong(Integer.reverseBytes(in.getInt())));
            case 0xFE -> signed(1);
            case 0xC0 -> signed(2);
            case 0xF0 -> signed(3);
            case 0xD0 -> signed(4);
            case 0xE0 -> signed(8);
            default -> throw damaged("an element has the unknown encoding " + first);
        };
    }

    private boolean atEnd() {
        return (in.get(in.position()) & 0xFF) == END;
    }

    private Bytes string(long length) {
        check(length <= in.remaining(), "an element reaches past its end");
        Bytes string = Bytes.wrap(in.array(), in.position(), (int) length);
        in.position(in.position() + string.length());
        return string;
    }

    private long unsigned(int byteCount) {
        long value = 0;
        for (int i = 0; i < byteCount; i++) {
            value |= (in.get() & 0xFFL) << (Byte.SIZE * i);
        }
        return value;
    }

    private Bytes signed(int byteCount) {
        return Bytes.of(signedNumber(byteCount));
    }

    private long signedNumber(int byteCount) {
        int unusedBits = Long.SIZE - Byte.SIZE * byteCount;
        return (unsigned(byteCount) << unusedBits) >> unusedBits;
    }

    private void check(boolean holds, String problem) {
        if (!holds) {
            throw damaged(problem);
        }
    }

    private MalformedDataException damaged(String problem) {
        return new MalformedDataException(format + " is damaged: " + problem);
    }
}
