package dev.mortise.engine.keyspace;

import dev.mortise.api.spi.ValueKind;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts a database's keys by kind, since a file's header depends on what will follow it. */
final class Census {
    private long[] counts = {};

    /** Of the records, by type. */
    private long[] bytes = {};

    private long withPartDeadlines;

    void add(int typeTag, boolean needsLaterLayout, boolean hasPartDeadlines, int size) {
        withPartDeadlines += hasPartDeadlines ? 1 : 0;
        int slot = slot(typeTag, needsLaterLayout);
        if (slot >= counts.length) {
            counts = Arrays.copyOf(counts, slot + 1);
            bytes = Arrays.copyOf(bytes, slot / 2 + 1);
        }
        counts[slot]++;
        bytes[slot / 2] += size;
    }

    long bytes(int typeTag) {
        return typeTag <= bytes.length ? bytes[typeTag - 1] : 0;
    }

    void remove(RedisObject object) {
        bytes[object.typeTag() - 1] -= object.size();
        counts[slot(object.typeTag(), object.needsLaterLayout())]--;
        withPartDeadlines -= object.hasPartDeadlines() ? 1 : 0;
    }

    long countWithPartDeadlines() {
        return withPartDeadlines;
    }

    Set<ValueKind> kinds(TypeTable types) {
        return IntStream.range(0, counts.length)
                .filter(slot -> counts[slot] > 0)
                .mapToObj(slot -> new ValueKind(types.withTag(slot / 2 + 1), slot % 2 == 1))
                .collect(Collectors.toSet());
    }

    private static int slot(int typeTag, boolean needsLaterLayout) {
        return 2 * (typeTag - 1) + (needsLaterLayout ? 1 : 0);
    }
}
