package dev.mortise.structures;

import dev.mortise.api.Bytes;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A {@link BytesMap} of any size: a {@link HashIndex} over entries that lie in pages, so the collector has next to nothing to
 * trace, and a walk reads adjacent memory.
 *
 * <p>Finding, adding, removing and picking a key take constant time, and none of them ever rehashes the table. A {@link #copy}
 * shares everything, and a later write copies a page or two and one segment of the index. Small entries are walked in the
 * order in which they were added, until one is removed or changes its size.
 */
public final class BytesTable implements BytesMap {

    private final HashIndex index;
    private final EntryPages entries;

    /** Starts empty. */
    public BytesTable() {
        index = new HashIndex();
        entries = new EntryPages(reindexing(index));
    }

    private BytesTable(BytesTable source) {
        index = source.index.copy();
        entries = source.entries.copy(reindexing(index));
    }

    private static EntryPages.Moves reindexing(HashIndex index) {
        return (key, from, to) -> index.replace(SeededHash.of(key), from, to);
    }

    /** A table with the entries of any other form. */
    public static BytesTable copyOf(BytesSet source) {
        BytesTable table = new BytesTable();
        source.forEach(position -> table.put(source.keyAt(position), MapEntries.valueAt(source, position)));
        return table;
    }

    @Override
    public BytesTable copy() {
        return new BytesTable(this);
    }

    @Override
    public int size() {
        return (int) index.size();
    }

    @Override
    public long memory() {
        return 250 + index.memory() + entries.memory();
    }

    @Override
    public long find(Bytes key) {
        return find(key, SeededHash.of(key));
    }

    private long find(Bytes key, int hash) {
        for (int skip = 0; ; skip++) {
            long position = index.find(hash, skip);
            if (position == NONE || hasKey(position, key)) {
                return position;
            }
        }
    }

    private boolean hasKey(long position, Bytes key) {
        return MapEntries.hasKey(entries.page(position), EntryPages.offset(position), key);
    }

    @Override
    public long findAll(BytesSet source, long[] positions, int count, long[] found) {
        int[] hashes = new int[count];
        for (int i = 0; i < count; i++) {
            hashes[i] = SeededHash.of(source.keyAt(positions[i]));
        }
        long sink = prefetch(hashes, found);
        for (int i = 0; i < count; i++) {
            if (found[i] != NONE && !hasKey(found[i], source.keyAt(positions[i]))) {
                found[i] = find(source.keyAt(positions[i]), hashes[i]);
            }
        }
        return sink;
    }

    /**
     * Loads what finding the keys with these {@link SeededHash hashes} will read, so that the cache misses overlap.
     *
     * @return a number that means nothing, but must be used, or the compiler drops the loads
     */
    public long prefetch(int[] hashes) {
        return prefetch(hashes, new long[hashes.length]);
    }

    private long prefetch(int[] hashes, long[] likelyPositions) {
        long sink = index.findAll(hashes, likelyPositions, hashes.length);
        for (int i = 0; i < hashes.length; i++) {
            if (likelyPositions[i] != NONE) {
                byte[] page = entries.page(likelyPositions[i]);
                int at = EntryPages.offset(likelyPositions[i]);
                // A small entry often straddles two cache lines.
                sink += page[at] + page[Math.min(at + 24, page.length - 1)];
            }
        }
        return sink;
    }

    @Override
    public Bytes keyAt(long position) {
        return MapEntries.key(entries.page(position), EntryPages.offset(position));
    }

    @Override
    public Bytes valueAt(long position) {
        return MapEntries.value(entries.page(position), EntryPages.offset(position));
    }

    @Override
    public long first() {
        return entries.first();
    }

    @Override
    public long next(long position) {
        return entries.next(position);
    }

    @Override
    public long scan(long cursor, int count, LongConsumer visitor) {
        return index.scan(cursor, count, visitor);
    }

    @Override
    public long random(RandomGenerator random) {
        return index.random(random);
    }

    @Override
    public void sample(RandomGenerator random, int count, boolean distinct, LongConsumer visitor) {
        if (count > size() / 4) {
            BytesMap.super.sample(random, count, distinct, visitor);
            return;
        }
        Set<Long> picked = new HashSet<>();
        for (int left = count; left > 0; ) {
            long position = random(random);
            if (!distinct || picked.add(position)) {
                visitor.accept(position);
                left--;
            }
        }
    }

    @Override
    public boolean hasRoomFor(Bytes key, Bytes value) {
        return true;
    }

    @Override
    public boolean add(Bytes key) {
        int hash = SeededHash.of(key);
        boolean isNew = find(key, hash) == NONE;
        if (isNew) {
            insert(hash, key, Bytes.EMPTY);
        }
        return isNew;
    }

    @Override
    public boolean put(Bytes key, Bytes value) {
        int hash = SeededHash.of(key);
        long old = find(key, hash);
        if (old == NONE) {
            insert(hash, key, value);
        } else if (!entries.overwrite(old, key, value)) {
            // The new entry comes first, since it may not fit in memory. Making room for it may move the old one.
            long position = entries.append(key, value);
            old = find(key, hash);
            index.replace(hash, old, position);
            entries.remove(old);
        }
        return old == NONE;
    }

    private void insert(int hash, Bytes key, Bytes value) {
        if (index.size() == Integer.MAX_VALUE) {
            throw new IllegalStateException("a table holds at most " + Integer.MAX_VALUE + " entries");
        }
        index.add(hash, entries.append(key, value));
    }

    @Override
    public boolean remove(Bytes key) {
        int hash = SeededHash.of(key);
        long position = find(key, hash);
        if (position != NONE) {
            index.remove(hash, position);
            entries.remove(position);
        }
        return position != NONE;
    }

    /** Throws {@link IllegalStateException} if the structure is inconsistent. For tests. */
    public void checkInvariants() {
        index.checkInvariants();
        int indexed = 0;
        long position = first();
        for (; position != NONE && find(keyAt(position)) == position; position = next(position)) {
            indexed++;
        }
        if (position != NONE || indexed != size()) {
            throw new IllegalStateException("broken invariant: the index and the pages hold the same entries");
        }
    }
}
