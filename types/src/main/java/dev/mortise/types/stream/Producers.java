package dev.mortise.types.stream;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a stream remembers of its idempotent producers: the entries that their latest requests made. A record goes when its entry's
 * ID is older than the duration, or when its producer has too many.
 */
final class Producers {
    static final int USUAL_LIMIT = 100;
    static final int MAX_SECONDS = 86_400;
    static final int MAX_SIZE = 10_000;

    private static final int OVERHEAD = 160;

    /** Its records are in the order of their arrival, and there is at least one. */
    record Producer(Bytes name, SequencedMap<Bytes, StreamId> records) {
        StreamId oldest() {
            return records.firstEntry().getValue();
        }
    }

    int seconds = USUAL_LIMIT;
    int maxSize = USUAL_LIMIT;
    long added;
    long duplicates;

    private final Map<Bytes, Producer> byName = new TreeMap<>();
    private final NavigableSet<Producer> byAge =
            new TreeSet<>(Comparator.comparing(Producer::oldest).thenComparing(Producer::name));
    private long recordCount;
    private long memory;

    Producers copy() {
        Producers copy = new Producers();
        copy.limit(seconds, maxSize);
        all().forEach(producer -> producer.records.forEach((request, id) -> copy.record(producer.name, request, id)));
        copy.added = added;
        copy.duplicates = duplicates;
        return copy;
    }

    Collection<Producer> all() {
        return byName.values();
    }

    long recordCount() {
        return recordCount;
    }

    long memory() {
        return memory;
    }

    boolean hasUsualLimits() {
        return seconds == USUAL_LIMIT && maxSize == USUAL_LIMIT;
    }

    /** As in Redis, other limits start from no records. Returns whether they are other. */
    boolean limit(int newSeconds, int newMaxSize) {
        if (seconds == newSeconds && maxSize == newMaxSize) {
            return false;
        }
        seconds = newSeconds;
        maxSize = newMaxSize;
        byName.clear();
        byAge.clear();
        recordCount = memory = 0;
        return true;
    }

    @Nullable
    StreamId find(Bytes name, Bytes request) {
        Producer producer = byName.get(name);
        return producer == null ? null : producer.records.get(request);
    }

    /** It replaces any record of the request, which in a replay may be one that had expired. */
    void record(Bytes name, Bytes request, StreamId id) {
        Producer producer = byName.get(name);
        if (producer == null) {
            producer = new Producer(name.copy(), new LinkedHashMap<>());
            byName.put(producer.name, producer);
            memory += 2 * OVERHEAD + name.length();
        } else {
            byAge.remove(producer);
        }
        if (producer.records.putLast(request.copy(), id) == null) {
            recordCount++;
            memory += OVERHEAD + request.length();
        }
        if (producer.records.size() > maxSize) {
            dropOldest(producer);
        }
        byAge.add(producer);
        added++;
    }

    /** Rounded up to a second, so that a busy stream expires its records in runs. */
    long nextDeadline() {
        if (byAge.isEmpty()) {
            return Keys.NO_DEADLINE;
        }
        long second = Long.divideUnsigned(byAge.first().oldest().millis(), 1000);
        return 1000 * Math.min(second + 1 + seconds, Long.MAX_VALUE / 1000);
    }

    void expire(long now) {
        while (!byAge.isEmpty() && nextDeadline() < now) {
            Producer producer = byAge.removeFirst();
            dropOldest(producer);
            if (producer.records.isEmpty()) {
                byName.remove(producer.name);
                memory -= 2 * OVERHEAD + producer.name.length();
            } else {
                byAge.add(producer);
            }
        }
    }

    private void dropOldest(Producer producer) {
        memory -= OVERHEAD + producer.records.pollFirstEntry().getKey().length();
        recordCount--;
    }
}
