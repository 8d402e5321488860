package dev.mortise.structures;

import dev.mortise.api.Bytes;

/**
 * The {@link MapEntries entries} of a {@link BytesTable}, appended to pages.
 *
 * <p>A removed entry is only marked. Once a page is less than half alive, its entries move to the newest page, so at most
 * half of the memory is waste, and a removal moves one entry on average. A large entry has a page of its own. A position is
 * a page's number and an offset.
 *
 * <pre>
 * end of the entries (4) | bytes in live entries (4) | entries | spare
 * </pre>
 */
final class EntryPages {
    private static final int OFFSET_BITS = 12;
    private static final int PAGE_SIZE = 1 << OFFSET_BITS;
    private static final int MAX_SHARED_ENTRY = PAGE_SIZE / 4;
    private static final int END = 0;
    private static final int LIVE = Integer.BYTES;
    private static final int HEADER_SIZE = 2 * Integer.BYTES;

    /** Hears of the entries that move to make room. */
    @FunctionalInterface
    interface Moves {
        void moved(Bytes key, long from, long to);
    }

    private final PageTable pages;
    private final Moves moves;

    /** The page that takes new entries. */
    private int tail;

    EntryPages(Moves moves) {
        this(new PageTable(), moves);
        tail = pages.add(newPage(HEADER_SIZE));
    }

    private EntryPages(PageTable pages, Moves moves) {
        this.pages = pages;
        this.moves = moves;
    }

    EntryPages copy(Moves movesOfCopy) {
        EntryPages copy = new EntryPages(pages.copy(), movesOfCopy);
        copy.tail = tail;
        return copy;
    }

    byte[] page(long position) {
        return pages.get(number(position));
    }

    static int offset(long position) {
        return (int) position & (PAGE_SIZE - 1);
    }

    private static int number(long position) {
        return (int) (position >>> OFFSET_BITS);
    }

    private static long position(int number, int offset) {
        return (long) number << OFFSET_BITS | offset;
    }

    long first() {
        return firstLive(pages.next(0), HEADER_SIZE);
    }

    long next(long position) {
        return firstLive(number(position), offset(position) + MapEntries.size(page(position), offset(position)));
    }

    private long firstLive(int firstNumber, int firstOffset) {
        for (int number = firstNumber, from = firstOffset;
                number != 0;
                number = pages.next(number), from = HEADER_SIZE) {
            byte[] page = pages.get(number);
            int at = skipDead(page, from);
            if (at < end(page)) {
                return position(number, at);
            }
        }
        return BytesSet.NONE;
    }

    private static int skipDead(byte[] page, int from) {
        int at = from;
        while (at < end(page) && MapEntries.isDead(page, at)) {
            at += MapEntries.size(page, at);
        }
        return at;
    }

    long append(Bytes key, Bytes value) {
        int size = Math.toIntExact(HEADER_SIZE + MapEntries.sizeFor(key, value)) - HEADER_SIZE;
        int number = size > MAX_SHARED_ENTRY ? pages.add(newPage(HEADER_SIZE + size)) : tailWithRoom(size);
        byte[] page = pages.edit(number);
        int at = end(page);
        MapEntries.write(page, at, key, value);
        LittleEndian.putInt(page, END, at + size);
        LittleEndian.putInt(page, LIVE, live(page) + size);
        return position(number, at);
    }

    private int tailWithRoom(int size) {
        byte[] page = pages.get(tail);
        if (size <= page.length - end(page)) {
            return tail;
        }
        if (isSparse(page)) {
            pages.set(tail, newPage(Math.min(PAGE_SIZE, HEADER_SIZE + 2 * (live(page) + size))));
            moveOut(tail, page);
        } else {
            tail = pages.add(newPage(PAGE_SIZE));
        }
        return tail;
    }

    /** Changes the value of an entry if that leaves its size the same, and returns whether it did. */
    boolean overwrite(long position, Bytes key, Bytes value) {
        boolean fits = MapEntries.sizeFor(key, value) == MapEntries.size(page(position), offset(position));
        if (fits) {
            MapEntries.write(pages.edit(number(position)), offset(position), key, value);
        }
        return fits;
    }

    void remove(long position) {
        int number = number(position);
        int size = MapEntries.size(pages.get(number), offset(position));
        if (size > MAX_SHARED_ENTRY) {
            pages.remove(number);
            return;
        }
        byte[] page = pages.edit(number);
        MapEntries.markDead(page, offset(position));
        LittleEndian.putInt(page, LIVE, live(page) - size);
        if (number != tail && isSparse(page)) {
            moveOut(number, page);
            pages.remove(number);
        }
    }

    private void moveOut(int number, byte[] page) {
        for (int at = skipDead(page, HEADER_SIZE);
                at < end(page);
                at = skipDead(page, at + MapEntries.size(page, at))) {
            Bytes key = MapEntries.key(page, at);
            moves.moved(key, position(number, at), append(key, MapEntries.value(page, at)));
        }
    }

    long memory() {
        return pages.memory();
    }

    private static byte[] newPage(int size) {
        byte[] page = new byte[size];
        LittleEndian.putInt(page, END, HEADER_SIZE);
        return page;
    }

    private static int end(byte[] page) {
        return LittleEndian.getInt(page, END);
    }

    private static int live(byte[] page) {
        return LittleEndian.getInt(page, LIVE);
    }

    private static boolean isSparse(byte[] page) {
        return live(page) < PAGE_SIZE / 2;
    }
}
