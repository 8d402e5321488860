package dev.mortise.types.list;

import dev.mortise.api.Bytes;
import dev.mortise.api.Elements;
import dev.mortise.api.Encoding;
import dev.mortise.api.SettingValues;
import dev.mortise.structures.End;
import dev.mortise.structures.LittleEndian;
import dev.mortise.structures.PackedDeque;
import java.util.function.Consumer;

/**
 * A list. A small one starts inline, where it takes the least memory but each write copies all of it. Once those copies add
 * up, it becomes an object for good. So a busy queue is an object however short it is.
 */
public final class ListValue implements Elements {
    /** Of an inline list: two bytes for its size, and two for {@link #copiedBytes}. */
    private static final int HEADER = Integer.BYTES;

    private static final int MAX_COPIED_BYTES = 32 * 1024;

    /** What an inline write costs besides its copy, as a number of copied bytes. */
    private static final int COST_OF_A_WRITE = 64;

    /** The setting counts these bytes of a listpack's own. */
    private static final int LISTPACK_OVERHEAD = 7;

    private final PackedDeque elements;
    private int copiedBytes;
    private boolean small = true;

    public ListValue() {
        this(new PackedDeque(), 0);
    }

    private ListValue(PackedDeque elements, int copiedBytes) {
        this.elements = elements;
        this.copiedBytes = copiedBytes;
    }

    static ListValue unpack(Bytes bytes) {
        int header = LittleEndian.getInt(bytes.array(), bytes.offset());
        return new ListValue(
                PackedDeque.view(bytes.slice(HEADER, bytes.length()), header >>> Short.SIZE), header & 0xFFFF);
    }

    Bytes pack() {
        Bytes packed = elements.packed();
        byte[] bytes = new byte[HEADER + packed.length()];
        LittleEndian.putInt(bytes, 0, (size() << Short.SIZE) | (copiedBytes + packed.length() + COST_OF_A_WRITE));
        packed.copyTo(bytes, HEADER);
        return Bytes.wrap(bytes);
    }

    public PackedDeque elements() {
        return elements;
    }

    @Override
    public int size() {
        return elements.size();
    }

    @Override
    public void forEachElement(Consumer<Bytes> visitor) {
        forEachElement(0, size(), visitor);
    }

    @Override
    public void forEachElement(int from, int count, Consumer<Bytes> visitor) {
        elements.forEach(End.HEAD, from, count, visitor);
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    /** Turns an index that may count from the end into one from the start, or into -1 if there is no such element. */
    int resolve(long index) {
        long fromStart = index < 0 ? index + size() : index;
        return fromStart >= 0 && fromStart < size() ? (int) fromStart : -1;
    }

    /** As in Redis, a list is small while it fits one chunk, and is so again once it would fill no more than half. */
    void applyLimit(SettingValues settings) {
        int limit = settings.get(ListModule.MAX_CHUNK_SIZE);
        int maxCount = limit < 0 ? Integer.MAX_VALUE : Math.max(1, limit);
        int maxBytes = limit < 0 ? 2048 << -Math.max(-5, limit) : 8192;
        elements.limitChunks(maxCount, maxBytes);
        int halvings = small ? 0 : 1;
        small = size() <= maxCount >> halvings && elements.usedBytes() + LISTPACK_OVERHEAD <= maxBytes >> halvings;
        if (!small || !elements.isPacked() || elements.usedBytes() > Encoding.MAX_INLINE_LENGTH - HEADER) {
            copiedBytes = MAX_COPIED_BYTES;
        }
    }

    boolean isInline() {
        return copiedBytes < MAX_COPIED_BYTES;
    }

    boolean isSmall() {
        return small;
    }

    ListValue copy() {
        ListValue copy = new ListValue(elements.copy(), copiedBytes);
        copy.small = small;
        return copy;
    }

    long memory() {
        return 24 + elements.memory();
    }
}
