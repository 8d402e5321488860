package dev.mortise.structures;

import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Hands out small blocks of large byte arrays, so that millions of records cost the collector next to nothing.
 *
 * <p>Each page serves one size class and keeps its own free list. A class's pages start small and grow with its use, up to 4 MB, and a page is dropped as soon as it is empty and its class has other room. A block above 256 KB gets a page
 * of its own. An address is a positive number below 2^35: a page number and an offset.
 *
 * <p>The first byte of a free block is zero. An owner that never starts a block with zero can {@link #walk} and {@link #compact} them. Not thread-safe.
 */
public final class BlockArena {
    private static final int ALIGNMENT_BITS = 3;
    private static final int OFFSET_BITS = 19;
    private static final int ZONE_BITS = 16;
    private static final int MAX_PAGES = 1 << (HashIndex.VALUE_BITS - OFFSET_BITS);
    private static final int MIN_PAGE_SIZE = 1024;

    /** Pages fall this short of a power of two, so that the arrays' headers do not compete for the same cache sets. */
    private static final int SHORTFALL = 320;

    /** Below the size at which G1 gives an array a region of its own, and would waste the rest. */
    private static final int MAX_GROWN_PAGE_SIZE = (512 << 10) - SHORTFALL;

    /** It fills whole regions, so the collector never copies it. That copying is most of the pauses while data grows. */
    private static final int FULL_PAGE_SIZE = (1 << (OFFSET_BITS + ALIGNMENT_BITS)) - SHORTFALL;

    private static final int CAPACITY_FOR_FULL_PAGES = 3 * FULL_PAGE_SIZE;

    private static final int MAX_EVENLY_SPACED_SIZE = 256;
    private static final int MAX_CLASS_SIZE = 256 * 1024;
    private static final int CLASS_COUNT = sizeClass(MAX_CLASS_SIZE) + 1;
    /** A page that wastes less is not worth emptying. */
    private static final int MIN_WASTE = 16 * 1024;

    private static final int NO_PAGE = 0;
    private static final int NO_BLOCK = -1;
    /** The least that {@link #touchAll} loads of a block. Each page ends in this many spare bytes. */
    private static final int TOUCHED_LENGTH = 40;

    private static final byte[] NO_BYTES = new byte[TOUCHED_LENGTH];

    private static final int CACHE_LINE = 64;

    /** The processor fetches the rest of a longer block by itself. */
    private static final int MAX_TOUCHED_LENGTH = 5 * CACHE_LINE;

    /** Apart from {@link #pages}, so that reading a block takes one step less. */
    private byte[][] arrays = {NO_BYTES};

    private Page[] pages = {new Page()};

    /** For each page, how much of a block {@link #touchAll} loads. */
    private short[] touchedLengths = {TOUCHED_LENGTH};

    private int pageLimit = 1;
    private int firstUnusedPage = NO_PAGE;

    private final int[] firstPageWithRoom = new int[CLASS_COUNT];
    private final long[] classCapacity = new long[CLASS_COUNT];
    private int droppedPages;
    private long capacity;
    private long used;

    /** Pages link by number, as storing a reference in an old object is costly. */
    private static final class Page {
        int blockSize;
        int blockCount;
        int liveCount;
        int firstFree;
        int neverUsedFrom;
        int previous;
        int next;

        int liveBytes() {
            return liveCount * blockSize;
        }
    }

    /** Starts without pages. */
    public BlockArena() {}

    /** The size of the block that a request for {@code size} bytes gets: at most an eighth more, past 64 bytes. */
    public static int blockSize(int size) {
        if (size > MAX_CLASS_SIZE) {
            return size;
        }
        int step = size <= MAX_EVENLY_SPACED_SIZE ? 1 << ALIGNMENT_BITS : Integer.highestOneBit(size - 1) >> 3;
        return (Math.max(size, 1) + step - 1) & -step;
    }

    private static int sizeClass(int blockSize) {
        if (blockSize <= MAX_EVENLY_SPACED_SIZE) {
            return blockSize >> ALIGNMENT_BITS;
        }
        int stepBits = 28 - Integer.numberOfLeadingZeros(blockSize - 1);
        return (blockSize >> stepBits) + 8 * stepBits - 16;
    }

    /** Returns the address of a block of at least this size, with arbitrary content. */
    public long allocate(int size) {
        int blockSize = blockSize(size);
        int number = blockSize > MAX_CLASS_SIZE ? addPage(blockSize, 1) : pageWithRoom(blockSize);
        Page page = pages[number];
        int offset = page.firstFree;
        if (offset == NO_BLOCK) {
            offset = page.neverUsedFrom;
            page.neverUsedFrom += blockSize;
        } else {
            page.firstFree = LittleEndian.getInt(arrays[number], offset + 4);
        }
        if (++page.liveCount == page.blockCount && blockSize <= MAX_CLASS_SIZE) {
            unlink(page);
        }
        used += blockSize;
        return address(number, offset);
    }

    /** Gives a block back. */
    public void free(long address) {
        int number = pageNumber(address);
        Page page = pages[number];
        used -= page.blockSize;
        if (page.blockSize > MAX_CLASS_SIZE) {
            dropPage(number);
            return;
        }
        LittleEndian.putLong(arrays[number], offset(address), (long) page.firstFree << 32);
        page.firstFree = offset(address);
        if (page.liveCount-- == page.blockCount) {
            link(number);
        }
        // The last page with room stays, or one record that comes and goes would allocate a page each time.
        if (page.liveCount == 0 && (page.previous != NO_PAGE || page.next != NO_PAGE)) {
            dropEmptyPage(number);
        }
    }

    private void dropEmptyPage(int number) {
        unlink(pages[number]);
        classCapacity[sizeClass(pages[number].blockSize)] -= arrays[number].length;
        dropPage(number);
    }

    /** Hears of a block that has been copied to another address, and must neither allocate nor free. */
    @FunctionalInterface
    public interface Moves {
        /** Says that a block's bytes have gone to another address. */
        void moved(long from, long to);
    }

    /** Moves up to {@code count} blocks out of the emptiest sparse page, and returns whether there was one. */
    public boolean compact(int count, Moves moves) {
        int source = NO_PAGE;
        for (int number = 1; number < pageLimit; number++) {
            if (isSparse(number) && (source == NO_PAGE || pages[number].liveBytes() < pages[source].liveBytes())) {
                source = number;
            }
        }
        if (source != NO_PAGE && pages[source].liveCount == 0) {
            dropEmptyPage(source);
        } else if (source != NO_PAGE) {
            moveOut(source, count, moves);
        }
        return source != NO_PAGE;
    }

    /** Room that has never been used counts only in a page that has outlived most of its class, so a new page is not sparse. */
    private boolean isSparse(int number) {
        Page page = pages[number];
        int length = arrays[number].length;
        if (length - page.liveBytes() <= Math.max(MIN_WASTE, length / 2)) {
            return false;
        }
        return page.neverUsedFrom - page.liveBytes() > length / 2
                || length > classCapacity[sizeClass(page.blockSize)] / 2;
    }

    private void moveOut(int number, int count, Moves moves) {
        Page page = pages[number];
        byte[] array = arrays[number];
        int size = page.blockSize;
        for (int offset = 0, left = Math.min(count, page.liveCount); left > 0; offset += size) {
            if (array[offset] != 0) {
                long target = allocateOutside(number);
                System.arraycopy(array, offset, array(target), offset(target), size);
                moves.moved(address(number, offset), target);
                free(address(number, offset));
                left--;
            }
        }
    }

    private long allocateOutside(int number) {
        unlink(pages[number]);
        try {
            return allocate(pages[number].blockSize);
        } finally {
            link(number);
        }
    }

    /** The array that holds a block. */
    public byte[] array(long address) {
        return arrays[pageNumber(address)];
    }

    /**
     * Loads the first bytes of many blocks, so that their cache misses overlap. An address may be {@link HashIndex#NONE}. The
     * result means nothing, but must be used, or the compiler drops the loads.
     */
    public long touchAll(long[] addresses, int count) {
        byte[][] pageArrays = arrays;
        short[] lengths = touchedLengths;
        int sink = 0;
        for (int i = 0; i < count; i++) {
            byte[] array = pageArrays[pageNumber(addresses[i])];
            int offset = offset(addresses[i]);
            sink += array[offset];
            // From the end, since even a small record often straddles two cache lines.
            for (int at = lengths[pageNumber(addresses[i])] - 1; at > 0; at -= CACHE_LINE) {
                sink += array[offset + at];
            }
        }
        return sink;
    }

    /** Where a block starts in its {@link #array}. */
    public static int offset(long address) {
        return ((int) address & ((1 << OFFSET_BITS) - 1)) << ALIGNMENT_BITS;
    }

    /** A zone is up to 512 KB of one page. */
    public static int zone(long address) {
        return (int) (address >>> ZONE_BITS);
    }

    private static int pageNumber(long address) {
        return (int) (address >>> OFFSET_BITS);
    }

    /** Visits the blocks of a zone that do not start with zero. The visitor may free blocks, but not allocate. */
    public void forEachBlock(int zone, LongConsumer visitor) {
        long start = (long) zone << ZONE_BITS;
        visit(pageNumber(start), offset(start), offset(start) + (1 << (ZONE_BITS + ALIGNMENT_BITS)), visitor);
    }

    /** Visits the blocks that start in a range of a page, which may have had another size of block when the range was chosen. */
    private void visit(int number, int from, long to, LongConsumer visitor) {
        Page page = pages[number];
        byte[] array = arrays[number];
        int size = Math.max(1, page.blockSize);
        for (int offset = (from + size - 1) / size * size; offset < Math.min(to, page.neverUsedFrom); offset += size) {
            if (array[offset] != 0) {
                visitor.accept(address(number, offset));
            }
        }
    }

    /**
     * Visits the blocks that do not start with zero, in the order of their addresses from the cursor on, until it has passed about
     * {@code count} small ones or as many bytes. Returns the address to go on from, or 0 at the end. Start at 0.
     */
    public long walk(long cursor, int count, LongConsumer visitor) {
        long bytesLeft = (long) count * CACHE_LINE;
        for (int number = pageNumber(cursor), from = offset(cursor); number < pageLimit; number++, from = 0) {
            Page page = pages[number];
            // A small block counts as a cache line.
            long span = Math.max(1, bytesLeft / Math.max(page.blockSize, CACHE_LINE)) * page.blockSize;
            visit(number, from, from + span, visitor);
            if (from + span < page.neverUsedFrom) {
                return address(number, (int) (from + span));
            }
            bytesLeft -= (long) Math.max(0, page.neverUsedFrom - from)
                    * Math.max(1, CACHE_LINE / Math.max(1, page.blockSize));
            if (bytesLeft <= 0) {
                return address(number + 1, 0);
            }
        }
        return 0;
    }

    /** Counts the dropped pages. Until it changes, an old address is still that of a block, whether free or not. */
    public int droppedPages() {
        return droppedPages;
    }

    /** The bytes in all pages. */
    public long capacity() {
        return capacity;
    }

    /** The bytes in allocated blocks. */
    public long used() {
        return used;
    }

    private static long address(int pageNumber, int offset) {
        return (long) pageNumber << OFFSET_BITS | offset >> ALIGNMENT_BITS;
    }

    private int pageWithRoom(int blockSize) {
        int sizeClass = sizeClass(blockSize);
        if (firstPageWithRoom[sizeClass] == NO_PAGE) {
            long size = classCapacity[sizeClass] >= CAPACITY_FOR_FULL_PAGES
                    ? FULL_PAGE_SIZE
                    : Math.clamp(classCapacity[sizeClass] / 8, MIN_PAGE_SIZE, MAX_GROWN_PAGE_SIZE);
            int number = addPage(blockSize, Math.max(1, (int) size / blockSize));
            classCapacity[sizeClass] += arrays[number].length;
            link(number);
        }
        return firstPageWithRoom[sizeClass];
    }

    private int addPage(int blockSize, int blockCount) {
        byte[] array = new byte[blockSize * blockCount + TOUCHED_LENGTH];
        int number = firstUnusedPage == NO_PAGE ? newPageNumber() : firstUnusedPage;
        Page page = pages[number];
        firstUnusedPage = page.next;
        page.blockSize = blockSize;
        page.blockCount = blockCount;
        page.liveCount = 0;
        page.firstFree = NO_BLOCK;
        arrays[number] = array;
        touchedLengths[number] = (short) Math.clamp(blockSize, TOUCHED_LENGTH, MAX_TOUCHED_LENGTH);
        capacity += array.length;
        return number;
    }

    private int newPageNumber() {
        if (pageLimit == MAX_PAGES) {
            throw new OutOfMemoryError("an arena holds at most " + MAX_PAGES + " pages");
        }
        if (pageLimit == pages.length) {
            arrays = Arrays.copyOf(arrays, pageLimit * 2);
            pages = Arrays.copyOf(pages, pageLimit * 2);
            touchedLengths = Arrays.copyOf(touchedLengths, pageLimit * 2);
        }
        pages[pageLimit] = new Page();
        return pageLimit++;
    }

    private void dropPage(int number) {
        droppedPages++;
        capacity -= arrays[number].length;
        arrays[number] = NO_BYTES;
        touchedLengths[number] = TOUCHED_LENGTH;
        pages[number].neverUsedFrom = 0;
        pages[number].next = firstUnusedPage;
        firstUnusedPage = number;
    }

    /** Puts a page first among those with room, so that the block just freed, which is in the cache, is used next. */
    private void link(int number) {
        Page page = pages[number];
        int sizeClass = sizeClass(page.blockSize);
        page.previous = NO_PAGE;
        page.next = firstPageWithRoom[sizeClass];
        pages[page.next].previous = number;
        firstPageWithRoom[sizeClass] = number;
    }

    private void unlink(Page page) {
        pages[page.next].previous = page.previous;
        if (page.previous == NO_PAGE) {
            firstPageWithRoom[sizeClass(page.blockSize)] = page.next;
        } else {
            pages[page.previous].next = page.next;
        }
    }
}
