package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.Keys;
import dev.mortise.structures.BlockArena;
import dev.mortise.structures.LittleEndian;

/**
 * A view of one key's record, valid until that key changes.
 *
 * <pre>
 * header (8 bytes) | key length (4, if 255 or more) | key | payload | deadline (8, if any)
 *
 * header bits   0-7    type tag, never 0          16-39  usage stamp
 *               8-10   encoding tag               40-47  key length
 *               11-15  flags                      48-63  payload length
 * </pre>
 *
 * <p>The payload is an inline value, or the four-byte handle of a {@link SharedValue}, which has the reference count.
 */
public final class RedisObject {
    static final int HANDLE_SIZE = Integer.BYTES;

    private static final int ENCODING_SHIFT = 8;
    private static final long HAS_HANDLE = 1 << 11;
    private static final long HAS_DEADLINE = 1 << 12;
    private static final long CAPTURED = 1 << 13;
    private static final long HAS_PART_DEADLINES = 1 << 14;
    private static final long NEEDS_LATER_LAYOUT = 1 << 15;
    private static final int STAMP_SHIFT = 16;

    private static final int KEY_LENGTH_SHIFT = 40;
    private static final int PAYLOAD_LENGTH_SHIFT = 48;
    private static final int LONG_KEY = 255;

    private final byte[] page;
    private final int offset;
    private final long address;
    private long header;

    RedisObject(byte[] page, int offset, long address) {
        this.page = page;
        this.offset = offset;
        this.address = address;
        this.header = LittleEndian.getLong(page, offset);
    }

    static RedisObject at(BlockArena arena, long address) {
        return new RedisObject(arena.array(address), BlockArena.offset(address), address);
    }

    static int size(int keyLength, int payloadLength, boolean hasDeadline) {
        return keyStart(keyLength) + keyLength + payloadLength + (hasDeadline ? Long.BYTES : 0);
    }

    private static int keyStart(int keyLength) {
        return keyLength < LONG_KEY ? Long.BYTES : Long.BYTES + Integer.BYTES;
    }

    /** Writes the key of a new record. */
    static void writeKey(byte[] page, int offset, Bytes key) {
        if (key.length() >= LONG_KEY) {
            LittleEndian.putInt(page, offset + Long.BYTES, key.length());
        }
        key.copyTo(page, offset + keyStart(key.length()));
    }

    /** Writes all of a record but its key. The handle counts only if the contents are not inline. */
    static void writeValue(
            byte[] page,
            int offset,
            int keyLength,
            Contents contents,
            int handle,
            long deadline,
            boolean captured,
            int stamp) {
        int payloadStart = offset + keyStart(keyLength) + keyLength;
        long header = contents.typeTag()
                | (long) contents.encodingTag() << ENCODING_SHIFT
                | (captured ? CAPTURED : 0)
                | (contents.hasPartDeadlines() ? HAS_PART_DEADLINES : 0)
                | (contents.needsLaterLayout() ? NEEDS_LATER_LAYOUT : 0)
                | (long) stamp << STAMP_SHIFT
                | (long) Math.min(keyLength, LONG_KEY) << KEY_LENGTH_SHIFT
                | (long) contents.payloadLength() << PAYLOAD_LENGTH_SHIFT;
        Bytes inline = contents.inline();
        if (inline == null) {
            header |= HAS_HANDLE;
            LittleEndian.putInt(page, payloadStart, handle);
        } else {
            inline.copyTo(page, payloadStart);
        }
        if (deadline != Keys.NO_DEADLINE) {
            header |= HAS_DEADLINE;
            LittleEndian.putLong(page, payloadStart + contents.payloadLength(), deadline);
        }
        LittleEndian.putLong(page, offset, header);
    }

    long address() {
        return address;
    }

    public int typeTag() {
        return (int) header & 0xFF;
    }

    public int encodingTag() {
        return (int) (header >>> ENCODING_SHIFT) & (DataType.MAX_ENCODINGS - 1);
    }

    public boolean isInline() {
        return (header & HAS_HANDLE) == 0;
    }

    public boolean hasDeadline() {
        return (header & HAS_DEADLINE) != 0;
    }

    public boolean hasPartDeadlines() {
        return (header & HAS_PART_DEADLINES) != 0;
    }

    public boolean needsLaterLayout() {
        return (header & NEEDS_LATER_LAYOUT) != 0;
    }

    /** Whether time alone can change the key. */
    public boolean isPerishable() {
        return (header & (HAS_DEADLINE | HAS_PART_DEADLINES)) != 0;
    }

    public long deadline() {
        return hasDeadline() ? LittleEndian.getLong(page, payloadStart() + payloadLength()) : Keys.NO_DEADLINE;
    }

    public boolean isExpired(long now) {
        return hasDeadline() && now > deadline();
    }

    /** A view into the page: copy it to keep it past the next change. */
    public Bytes key() {
        return Bytes.wrap(page, offset + keyStart(keyLength()), keyLength());
    }

    /** False for a free block too. */
    boolean isRecordOf(Bytes key) {
        int length = keyLength();
        return typeTag() != 0 && length == key.length() && key.isAt(page, offset + keyStart(length));
    }

    /** Whether a record whose object has changed in place is still right about it. */
    public boolean describes(Contents contents, long deadline) {
        return contents.shared() != null
                && contents.encodingTag() == encodingTag()
                && !contents.hasPartDeadlines()
                && !hasPartDeadlines()
                && contents.needsLaterLayout() == needsLaterLayout()
                && deadline == deadline();
    }

    /** A view of the inline value. */
    Bytes payload() {
        return Bytes.wrap(page, payloadStart(), payloadLength());
    }

    int handle() {
        return LittleEndian.getInt(page, payloadStart());
    }

    int size() {
        return size(keyLength(), payloadLength(), hasDeadline());
    }

    void copyTo(byte[] target, int at) {
        System.arraycopy(page, offset, target, at, size());
    }

    /** Whether the running snapshot is done with this key although its cursor has not passed it. */
    boolean isCaptured() {
        return (header & CAPTURED) != 0;
    }

    void setCaptured(boolean captured) {
        setHeader(captured ? header | CAPTURED : header & ~CAPTURED);
    }

    /** See {@link Usage}. */
    int stamp() {
        return (int) (header >>> STAMP_SHIFT) & Usage.MASK;
    }

    void setStamp(int stamp) {
        setHeader((header & ~((long) Usage.MASK << STAMP_SHIFT)) | (long) stamp << STAMP_SHIFT);
    }

    private void setHeader(long newHeader) {
        if (newHeader != header) {
            header = newHeader;
            LittleEndian.putLong(page, offset, newHeader);
        }
    }

    private int keyLength() {
        int length = (int) (header >>> KEY_LENGTH_SHIFT) & 0xFF;
        return length < LONG_KEY ? length : LittleEndian.getInt(page, offset + Long.BYTES);
    }

    private int payloadStart() {
        return offset + keyStart(keyLength()) + keyLength();
    }

    private int payloadLength() {
        return (int) (header >>> PAYLOAD_LENGTH_SHIFT);
    }
}
