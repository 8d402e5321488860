package dev.mortise.types.set;

import dev.mortise.api.Reply;
import dev.mortise.structures.BytesSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Those members of a set that other sets have, or lack. It is valid until one of the sets changes. */
final class Selection {
    /** Members are looked up this many at a time, so that their cache misses overlap. */
    private static final int BATCH_SIZE = 128;

    private final BytesSet source;
    private final long[] batch;
    private final long[] found;
    private long[] positions = {};
    private int size;

    /** Takes what was loaded ahead, so that the compiler cannot drop the loads. */
    long sink;

    private Selection(BytesSet source, List<BytesSet> others, boolean wantsPresent, long limit) {
        this.source = source;
        batch = new long[(int) Math.min(Math.min(BATCH_SIZE, source.size()), limit)];
        found = new long[batch.length];
        for (long next = source.first(); next != BytesSet.NONE && size < limit; ) {
            int count = 0;
            for (; next != BytesSet.NONE && count < batch.length; next = source.next(next)) {
                batch[count++] = next;
            }
            for (int i = 0; i < others.size() && count > 0; i++) {
                count = narrowBatch(count, others.get(i), wantsPresent);
            }
            keepBatch((int) Math.min(count, limit - size));
        }
    }

    /** Stops at {@code limit} members. */
    static Selection intersection(List<BytesSet> sets, long limit) {
        List<BytesSet> smallestFirst = new ArrayList<>(sets);
        smallestFirst.sort(Comparator.comparingInt(BytesSet::size));
        return new Selection(smallestFirst.get(0), smallestFirst.subList(1, sets.size()), true, limit);
    }

    /** Small sets are merged first, or each of them would cost a lookup for every member of a large one. */
    static Selection difference(List<BytesSet> sets) {
        BytesSet first = sets.get(0);
        List<BytesSet> others = new ArrayList<>();
        List<BytesSet> small = new ArrayList<>();
        for (BytesSet other : sets.subList(1, sets.size())) {
            (other.size() < first.size() / 2 ? small : others).add(other);
        }
        others.addAll(small.size() > 1 ? List.of(MemberSet.union(small).members()) : small);
        return new Selection(first, others, false, Long.MAX_VALUE);
    }

    private int narrowBatch(int count, BytesSet other, boolean wantsPresent) {
        sink += other.findAll(source, batch, count, found);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            batch[kept] = batch[i];
            kept += (found[i] != BytesSet.NONE) == wantsPresent ? 1 : 0;
        }
        return kept;
    }

    private void keepBatch(int count) {
        if (size + count > positions.length) {
            positions = Arrays.copyOf(positions, (int) Math.min(source.size(), 2L * (size + count)));
        }
        System.arraycopy(batch, 0, positions, size, count);
        size += count;
    }

    int size() {
        return size;
    }

    void reply(Reply reply) {
        reply.set(size);
        for (int i = 0; i < size; i++) {
            reply.bulk(source.keyAt(positions[i]));
        }
    }

    MemberSet toSet() {
        MemberSet set = new MemberSet();
        set.expect(size);
        for (int i = 0; i < size; i++) {
            set.add(source.keyAt(positions[i]));
        }
        return set;
    }
}
