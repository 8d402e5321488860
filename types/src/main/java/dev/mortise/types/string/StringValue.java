package dev.mortise.types.string;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.Encoding;
import dev.mortise.api.Numbers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A string's bytes. A value that was set whole stays inline up to the engine's limit. One that is edited becomes an object
 * sooner, with room to grow, since each edit of an inline value copies all of it.
 */
public final class StringValue {

    /** Something that a module has worked out from a string's bytes, such as an index. It is neither saved nor copied. */
    public interface Note {
        /** An estimate in bytes. */
        int memory();
    }

    /** A longer string becomes an object when it is edited. */
    public static final int MAX_EDITED_INLINE_LENGTH = 256;

    private static final int MAX_EMBSTR_LENGTH = 44;
    private static final int OVERHEAD = 80;

    private byte[] array;
    private int offset;
    private int length;

    /** Redis calls a string {@code raw} once it has been edited, however short it is. */
    private boolean raw;

    /** Whether the array is this value's own, with only zeros after its bytes. */
    private boolean owned;

    private boolean edited;

    private @Nullable Note note;

    /** An edit clears this and not the note, which is mostly kept again: storing a reference costs more. */
    private boolean noteHolds;

    StringValue() {
        this(Bytes.EMPTY.array(), 0, 0, false);
    }

    private StringValue(byte[] array, int offset, int length, boolean owned) {
        this.array = array;
        this.offset = offset;
        this.length = length;
        this.owned = owned;
    }

    /** A value with a copy of these bytes. */
    public static StringValue of(Bytes bytes) {
        return adopt(bytes.toArray());
    }

    /** An argument or a file's view never changes, so it is copied only if it would keep a much larger array alive. A short one goes inline. */
    static StringValue ofArgument(Bytes bytes) {
        boolean fillsItsArray = bytes.array().length - bytes.length() <= bytes.length() / 8;
        return bytes.length() <= Encoding.MAX_INLINE_LENGTH || fillsItsArray ? view(bytes) : of(bytes);
    }

    static StringValue view(Bytes bytes) {
        return new StringValue(bytes.array(), bytes.offset(), bytes.length(), false);
    }

    static StringValue rawView(Bytes bytes) {
        StringValue value = view(bytes);
        value.raw = true;
        return value;
    }

    private static StringValue adopt(byte[] array) {
        return new StringValue(array, 0, array.length, true);
    }

    /** A view that is valid until the next edit. */
    public Bytes bytes() {
        return Bytes.wrap(array, offset, length);
    }

    public int length() {
        return length;
    }

    /** Ends the command with Redis's error if a string cannot reach from {@code start} over that many bytes. */
    public static void checkFits(Call call, long start, int byteCount) {
        if (start > BulkLimit.of(call) - byteCount) {
            throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
    }

    /** Replaces the bytes with a few others. */
    void set(Bytes bytes) {
        array = bytes.array();
        offset = bytes.offset();
        length = bytes.length();
        owned = raw = edited = noteHolds = false;
    }

    /** Replaces the bytes in place, if the new ones would fill most of the array. */
    boolean refill(Bytes bytes) {
        boolean fits = bytes.length() <= array.length && bytes.length() >= array.length - array.length / 4;
        if (fits) {
            length = owned ? length : 0; // What it has seen of another array need not be copied.
            bytes.copyTo(resize(bytes.length()), 0);
        }
        return fits;
    }

    /** Writes bytes at an index, and fills any gap before it with zeros. */
    public void write(int at, Bytes bytes) {
        bytes.copyTo(resize(Math.max(length, at + bytes.length())), at);
    }

    /**
     * Cuts the string or pads it with zeros, and returns the array at whose start it lies. Until the next edit the caller
     * may change the array's first {@code newLength} bytes, and no others.
     */
    public byte[] resize(int newLength) {
        if (!owned || newLength > array.length) {
            boolean keepsGrowing = length > 0 && newLength > Math.max(length, MAX_EDITED_INLINE_LENGTH);
            int spare = keepsGrowing ? Math.min(newLength / 4, BulkLimit.MAX_ARRAY_LENGTH - newLength) : 0;
            byte[] own = new byte[newLength + spare];
            System.arraycopy(array, offset, own, 0, Math.min(length, newLength));
            array = own;
            note = null;
            offset = 0;
        } else if (newLength < length) {
            Arrays.fill(array, newLength, length, (byte) 0);
        }
        length = newLength;
        owned = raw = edited = true;
        noteHolds = false;
        return array;
    }

    /** The note that has been kept since the last edit, if there is one. */
    public @Nullable Note note() {
        return noteHolds ? note : null;
    }

    /** Keeps a note until the next edit, or less if the string is short. This is a write, and so is a change to the note. */
    public void keep(Note current) {
        if (!current.equals(note)) {
            note = current;
        }
        noteHolds = true;
    }

    boolean isInteger() {
        return !raw && Numbers.isLong(bytes());
    }

    boolean isShort() {
        return !raw && length <= MAX_EMBSTR_LENGTH;
    }

    boolean fitsInline() {
        return length <= (edited ? MAX_EDITED_INLINE_LENGTH : Encoding.MAX_INLINE_LENGTH);
    }

    long memory() {
        return (long) OVERHEAD + array.length + (note == null ? 0 : note.memory());
    }

    StringValue copy() {
        StringValue copy = adopt(bytes().toArray());
        copy.raw = true;
        copy.edited = edited;
        return copy;
    }
}
