package dev.mortise.types.stream;

import static dev.mortise.structures.LittleEndian.getInt;
import static dev.mortise.structures.LittleEndian.getLong;
import static dev.mortise.structures.LittleEndian.putInt;
import static dev.mortise.structures.LittleEndian.putLong;

import dev.mortise.api.Bytes;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A view of one page of consecutive entries.
 *
 * <p>After the header come the field names that entries may share, and then the entries. An entry is its milliseconds
 * since the node's first, its sequence, its number of fields or 0 if it shares the names, and its strings. From the end
 * of the page downwards lies a slot with the offset of each entry, so a search by ID is binary.
 *
 * <p>Deleting an entry only marks its slot. Arrays of {@code fields} have names and values in turn.
 */
final class StreamNode {
    // The header.
    private static final int BASE_MILLIS = 0;
    private static final int SLOT_COUNT = 8;
    private static final int LIVE_COUNT = 12;
    private static final int FIRST_LIVE = 16;
    private static final int END = 20;
    private static final int NAMES = 24;

    private static final int SLOT_LENGTH = 4;
    private static final int DELETED = Integer.MIN_VALUE;
    private static final int SHARED_NAMES = 0;
    private static final int MAX_ENTRY_OVERHEAD = 3 * PageCursor.MAX_NUMBER_LENGTH + SLOT_LENGTH;

    private final byte[] page;

    StreamNode(byte[] page) {
        this.page = page;
    }

    /** An empty node with that many bytes to spare, whose entries may share the names of these fields. */
    static StreamNode create(long baseMillis, Bytes[] fields, int room) {
        byte[] page = new byte[Math.toIntExact(NAMES + PageCursor.MAX_NUMBER_LENGTH + maxLength(fields, 0) + room)];
        PageCursor out = new PageCursor(page, NAMES);
        out.put(fields.length / 2);
        for (int i = 0; i < fields.length; i += 2) {
            out.put(fields[i]);
        }
        putLong(page, BASE_MILLIS, baseMillis);
        putInt(page, END, out.position());
        return new StreamNode(page);
    }

    /** The most room that an entry takes. */
    static long maxEntryLength(Bytes[] fields, boolean sharesNames) {
        return MAX_ENTRY_OVERHEAD + maxLength(fields, 1) + (sharesNames ? 0 : maxLength(fields, 0));
    }

    private static long maxLength(Bytes[] fields, int first) {
        long length = 0;
        for (int i = first; i < fields.length; i += 2) {
            length += (long) PageCursor.MAX_STRING_OVERHEAD + fields[i].length();
        }
        return length;
    }

    byte[] page() {
        return page;
    }

    /** The number of entries, with the deleted ones. */
    int slotCount() {
        return getInt(page, SLOT_COUNT);
    }

    int liveCount() {
        return getInt(page, LIVE_COUNT);
    }

    /** No entry before this index is live. */
    int firstLive() {
        return getInt(page, FIRST_LIVE);
    }

    int usedBytes() {
        return getInt(page, END) + SLOT_LENGTH * slotCount();
    }

    int freeBytes() {
        return page.length - usedBytes();
    }

    /** A copy with that many bytes to spare. */
    StreamNode withRoom(int room) {
        byte[] resized = new byte[Math.addExact(usedBytes(), room)];
        int slotBytes = SLOT_LENGTH * slotCount();
        System.arraycopy(page, 0, resized, 0, getInt(page, END));
        System.arraycopy(page, page.length - slotBytes, resized, resized.length - slotBytes, slotBytes);
        return new StreamNode(resized);
    }

    boolean isLive(int index) {
        return getInt(page, slot(index)) >= 0;
    }

    StreamId id(int index) {
        PageCursor in = entry(index);
        return new StreamId(getLong(page, BASE_MILLIS) + in.number(), in.number());
    }

    /** The last entry may be a deleted one. */
    StreamId lastId() {
        return id(slotCount() - 1);
    }

    /** The last index whose ID is not above this one, or -1. */
    int floor(StreamId id) {
        int below = -1;
        for (int above = slotCount(); above - below > 1; ) {
            int middle = (below + above) >>> 1;
            if (id(middle).isAfter(id)) {
                above = middle;
            } else {
                below = middle;
            }
        }
        return below;
    }

    List<Bytes> sharedNames() {
        PageCursor in = new PageCursor(page, NAMES);
        long count = in.number();
        return Stream.generate(in::string).limit(count).toList();
    }

    boolean hasNamesOf(Bytes[] fields) {
        PageCursor in = new PageCursor(page, NAMES);
        boolean same = in.number() == fields.length / 2;
        for (int i = 0; same && i < fields.length; i += 2) {
            same = in.string().equals(fields[i]);
        }
        return same;
    }

    boolean sharesNames(int index) {
        return afterId(index).number() == SHARED_NAMES;
    }

    int fieldCount(int index) {
        long own = afterId(index).number();
        return (int) (own == SHARED_NAMES ? new PageCursor(page, NAMES).number() : own);
    }

    void forEachField(int index, BiConsumer<Bytes, Bytes> visitor) {
        PageCursor own = afterId(index);
        PageCursor shared = new PageCursor(page, NAMES);
        long ownCount = own.number();
        for (long left = ownCount == SHARED_NAMES ? shared.number() : ownCount; left > 0; left--) {
            visitor.accept(ownCount == SHARED_NAMES ? shared.string() : own.string(), own.string());
        }
    }

    /** The node must have room, and only lower IDs. */
    void append(StreamId id, Bytes[] fields, boolean sharesNames) {
        int start = getInt(page, END);
        PageCursor out = new PageCursor(page, start);
        out.put(id.millis() - getLong(page, BASE_MILLIS));
        out.put(id.sequence());
        out.put(sharesNames ? SHARED_NAMES : fields.length / 2);
        for (int i = 0; i < fields.length; i += 2) {
            if (!sharesNames) {
                out.put(fields[i]);
            }
            out.put(fields[i + 1]);
        }
        putInt(page, END, out.position());
        putInt(page, slot(slotCount()), start);
        putInt(page, SLOT_COUNT, slotCount() + 1);
        putInt(page, LIVE_COUNT, liveCount() + 1);
    }

    /** The entry must be live. */
    void delete(int index) {
        putInt(page, slot(index), getInt(page, slot(index)) | DELETED);
        putInt(page, LIVE_COUNT, liveCount() - 1);
        int first = firstLive();
        while (first < slotCount() && !isLive(first)) {
            first++;
        }
        putInt(page, FIRST_LIVE, first);
    }

    /** Forgets the entries from an index on, which must all be deleted ones. */
    void truncate(int index) {
        putInt(page, END, entry(index).position());
        putInt(page, SLOT_COUNT, index);
        putInt(page, FIRST_LIVE, Math.min(index, firstLive()));
    }

    private int slot(int index) {
        return page.length - SLOT_LENGTH * (index + 1);
    }

    private PageCursor entry(int index) {
        return new PageCursor(page, getInt(page, slot(index)) & ~DELETED);
    }

    private PageCursor afterId(int index) {
        PageCursor in = entry(index);
        in.number();
        in.number();
        return in;
    }
}
