package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import dev.mortise.api.Encoding;
import dev.mortise.api.Keys;
import dev.mortise.structures.HashIndex;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/**
 * The records of new keys of one database, laid out by one thread for another to store. They lie in one array that is used again,
 * so the other thread reads adjacent memory, and the collector finds nothing alive.
 */
public final class StagedRecords {
    private static final int MAX_COUNT = 2048;
    private static final int USUAL_BYTES = 128 * 1024;

    /** Enough to overlap the cache misses, and few enough that the slots are still cached when their keys go in. */
    private static final int KEYS_PER_PREFETCH = 128;

    private final int[] hashes = new int[MAX_COUNT];
    private final long[] labels = new long[MAX_COUNT];

    /** Of the records that do not say everything themselves. */
    private final ArrayDeque<Contents> fullContents = new ArrayDeque<>();

    private byte[] bytes = new byte[USUAL_BYTES + Encoding.MAX_INLINE_LENGTH];
    private int count;
    private int size;

    /** Takes what was loaded ahead, so that the compiler cannot drop the loads. */
    long sink;

    public boolean isFull() {
        return count == MAX_COUNT || size >= USUAL_BYTES;
    }

    /** Needs no lock. The label comes back if the key turns out to exist. */
    public void add(Bytes key, Contents contents, long deadline, int stamp, long label) {
        int length = RedisObject.size(key.length(), contents.payloadLength(), deadline != Keys.NO_DEADLINE);
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.addExact(size, length));
        }
        RedisObject.writeKey(bytes, size, key);
        RedisObject.writeValue(bytes, size, key.length(), contents, 0, deadline, false, stamp);
        if (contents.inline() == null || contents.hasPartDeadlines()) {
            fullContents.add(contents);
        }
        size += length;
        labels[count] = label;
        hashes[count++] = Database.hash(key);
    }

    /** Stores the records and forgets them. {@code onDuplicate} must throw. */
    public void moveTo(Database database, long now, ObjLongConsumer<Bytes> onDuplicate) {
        int[] ahead = new int[KEYS_PER_PREFETCH];
        long[] scratch = new long[KEYS_PER_PREFETCH];
        for (int i = 0, at = 0; i < count; i++) {
            if (i % KEYS_PER_PREFETCH == 0) {
                System.arraycopy(hashes, i, ahead, 0, KEYS_PER_PREFETCH);
                sink += database.prefetchSlots(ahead, scratch, Math.min(KEYS_PER_PREFETCH, count - i));
            }
            RedisObject record = new RedisObject(bytes, at, HashIndex.NONE);
            if (database.mayHave(hashes[i]) && database.find(record.key(), hashes[i]) != null) {
                onDuplicate.accept(record.key(), labels[i]);
            }
            if (record.isInline() && !record.hasPartDeadlines()) {
                database.addCopy(record, hashes[i]);
            } else {
                database.store(null, record.key(), hashes[i], fullContents.remove(), record.deadline(), now);
            }
            at += record.size();
        }
        database.reportMemory();
        count = size = 0;
    }
}
