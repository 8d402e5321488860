package dev.mortise.structures;

import static dev.mortise.structures.HashIndex.MAX_DEPTH;
import static dev.mortise.structures.HashIndex.SEGMENT_SLOTS;

import dev.mortise.structures.HashIndex.EntryVisitor;
import dev.mortise.structures.HashIndex.Segment;

/**
 * One step of a scan of a {@link HashIndex}, which must not change meanwhile.
 *
 * <p>An entry has a prefix, which is the top bits of its hash, and a bucket, which is its home in a segment of the usual
 * size. Neither changes when segments split, merge or are resized. A scan takes the prefixes in ranges, and each range a
 * bucket at a time. A cursor has the range, as the sum of its ends, and how many of its buckets are done.
 */
final class IndexScan {
    private static final int PREFIXES = 1 << MAX_DEPTH;
    private static final int BUCKET_SLOTS = 8;
    private static final int BUCKETS = SEGMENT_SLOTS / BUCKET_SLOTS;

    /** Odd, and near the golden section: entries that are added in the order of a scan must not pile up in one run. */
    private static final int BUCKET_STRIDE = 317;

    private final Segment[] directory;
    private final int depth;
    private final EntryVisitor visitor;

    IndexScan(Segment[] directory, int depth, EntryVisitor visitor) {
        this.directory = directory;
        this.depth = depth;
        this.visitor = visitor;
    }

    /** Visits about {@code count} entries, and returns the next cursor. */
    long advance(long cursor, int count) {
        if (cursor < 0 || cursor / BUCKETS >= 2 * PREFIXES) {
            return 0;
        }
        int ends = (int) (cursor / BUCKETS);
        int span = ends == 0 ? PREFIXES : Integer.lowestOneBit(ends);
        int from = ends == 0 ? 0 : (ends - span) / 2;
        int done = (int) (cursor % BUCKETS);
        int wanted = count;
        while (wanted > 0 && from < PREFIXES) {
            Segment first = segmentOf(from);
            if (done == 0) {
                span = Math.min(PREFIXES >>> first.depth, Integer.lowestOneBit(from | PREFIXES));
            }
            if (done == 0 && wanted >= first.count) {
                wanted -= visitAll(first.slots, from, from + span);
                done = BUCKETS;
            } else {
                wanted -= visitBucket(done++ * BUCKET_STRIDE % BUCKETS, from, from + span);
            }
            if (done == BUCKETS) {
                from += span;
                span = Integer.lowestOneBit(from);
                done = 0;
            }
        }
        return from == PREFIXES ? 0 : (2L * from + span) * BUCKETS + done;
    }

    private Segment segmentOf(int prefix) {
        return directory[prefix >>> (MAX_DEPTH - depth)];
    }

    /** Visits the entries in a range of prefixes, and returns how many they are. */
    private int visitAll(long[] slots, int from, int to) {
        int visited = 0;
        for (long entry : slots) {
            visited += entry == 0 ? 0 : visitIfWithin(entry, from, to);
        }
        return visited;
    }

    /** The range was one segment's when the scan came to it, and that may have split since. */
    private int visitBucket(int bucket, int from, int to) {
        int visited = 0;
        for (int at = from; at < to; at += PREFIXES >>> segmentOf(at).depth) {
            visited += visitBucketIn(segmentOf(at).slots, bucket, from, to);
        }
        return visited;
    }

    /** In a small segment buckets share their slots, and in an overgrown one each has several stretches. */
    private int visitBucketIn(long[] slots, int bucket, int from, int to) {
        int mask = slots.length - 1;
        int visited = 0;
        for (int start = (bucket * BUCKET_SLOTS) & mask; start <= mask; start += SEGMENT_SLOTS) {
            for (int step = 0; step <= mask && (step < BUCKET_SLOTS || slots[(start + step) & mask] != 0); step++) {
                long entry = slots[(start + step) & mask];
                if (entry != 0
                        && HashIndex.home(HashIndex.tagOf(entry), mask | (SEGMENT_SLOTS - 1)) / BUCKET_SLOTS
                                == (bucket | start / BUCKET_SLOTS)) {
                    visited += visitIfWithin(entry, from, to);
                }
            }
        }
        return visited;
    }

    private int visitIfWithin(long entry, int from, int to) {
        long prefix = entry >>> (Long.SIZE - MAX_DEPTH);
        if (prefix < from || prefix >= to) {
            return 0;
        }
        HashIndex.visit(entry, visitor);
        return 1;
    }
}
