package dev.mortise.structures;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbered byte arrays that copies of a structure share until one of them writes. Structures that link their pages by number
 * store no references, which would be costly in objects that the collector has promoted.
 *
 * <p>Numbers start at 1, so a {@link HashIndex} can hold them. Not thread-safe. Reads change no field.
 */
public final class PageTable {
    private static final int CHUNK_BITS = 6;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;
    private static final int PAGE_OVERHEAD = 20;

    private record FreeNumber(int number, @Nullable FreeNumber next) {}

    private byte[][][] chunks = {};
    /** A bit for each page that no copy shares. A chunk with any such page is not shared either. */
    private long[] owned = {};

    private int limit = 1;
    private @Nullable FreeNumber free;
    private long pageBytes;

    /** Starts without pages. */
    public PageTable() {}

    /** A page to look at. */
    public byte[] get(int number) {
        return chunks[number >>> CHUNK_BITS][number & (CHUNK_SIZE - 1)];
    }

    /** The lowest number in use above this one, or 0. */
    public int next(int number) {
        for (int next = number + 1; next < limit; next++) {
            if (get(next) != null) {
                return next;
            }
        }
        return 0;
    }

    /** A page that may be changed. */
    public byte[] edit(int number) {
        if ((owned[number >>> CHUNK_BITS] & (1L << number)) == 0) {
            set(number, get(number).clone());
        }
        return get(number);
    }

    /** Takes over a page, and returns its number. */
    public int add(byte[] page) {
        int number = free == null ? limit : free.number;
        if (number >>> CHUNK_BITS == chunks.length) {
            owned = Arrays.copyOf(owned, chunks.length + chunks.length / 2 + 1);
            chunks = Arrays.copyOf(chunks, owned.length);
        }
        set(number, page);
        if (free == null) {
            limit++;
        } else {
            free = free.next;
        }
        return number;
    }

    /** Takes over a page in place of another. */
    public void set(int number, byte[] page) {
        pageBytes += footprint(page) - footprint(swap(number, page));
    }

    /** Drops a page. */
    public void remove(int number) {
        pageBytes -= footprint(swap(number, null));
        free = new FreeNumber(number, free);
    }

    @SuppressWarnings("NullAway") // A number that is not in use has no page, and is never asked for.
    private byte @Nullable [] swap(int number, byte @Nullable [] page) {
        int chunk = number >>> CHUNK_BITS;
        if (owned[chunk] == 0) {
            chunks[chunk] = chunks[chunk] == null ? new byte[CHUNK_SIZE][] : chunks[chunk].clone();
        }
        owned[chunk] |= 1L << number;
        byte[] old = get(number);
        chunks[chunk][number & (CHUNK_SIZE - 1)] = page;
        return old;
    }

    private static long footprint(byte @Nullable [] page) {
        return page == null ? 0 : (long) PAGE_OVERHEAD + page.length;
    }

    /** Copies one reference for every 64 pages. */
    public PageTable copy() {
        PageTable copy = new PageTable();
        copy.chunks = chunks.clone();
        copy.owned = new long[owned.length];
        copy.limit = limit;
        copy.free = free;
        copy.pageBytes = pageBytes;
        Arrays.fill(owned, 0);
        return copy;
    }

    /** The bytes that it takes. */
    public long memory() {
        return pageBytes + chunks.length * 12L + (1L + (limit >>> CHUNK_BITS)) * 4 * CHUNK_SIZE;
    }
}
