package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.KeySpec;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.structures.HashIndex;
import dev.mortise.structures.SeededHash;
import java.util.Arrays;

/**
 * The hashes of a batch's keys and, after a {@link Lookahead}, where their records probably are. A key that a command asks
 * for out of order is simply looked up again.
 */
final class BatchKeys {
    static final int MAX_KEYS = 512;
    static final int UNKNOWN = -1;

    private static final long NO_LAYOUT = 0;

    /** Offset and length in the request's array. */
    private long[] places = new long[1];

    private int[] hashes = new int[1];
    private long[] addresses = new long[1];
    private int[] endByRequest = new int[1];
    private int count;
    private long layout = NO_LAYOUT;
    private int current;
    private int end;

    void clear(int requestCount) {
        if (endByRequest.length < requestCount) {
            endByRequest = new int[requestCount];
        }
        count = current = end = 0;
        layout = NO_LAYOUT;
    }

    void add(int requestIndex, Request request, KeySpec.Run[] runs) {
        for (KeySpec.Run keys : runs) {
            int last = keys.lastPosition(request);
            for (int position = keys.first(); position <= last && count < MAX_KEYS; position += keys.step()) {
                if (count == hashes.length) {
                    grow();
                }
                places[count] = place(request.offset(position), request.length(position));
                hashes[count++] = SeededHash.of(request.array(), request.offset(position), request.length(position));
            }
        }
        endByRequest[requestIndex] = count;
    }

    private void grow() {
        places = Arrays.copyOf(places, 2 * count);
        hashes = Arrays.copyOf(hashes, 2 * count);
        addresses = new long[2 * count];
    }

    int count() {
        return count;
    }

    boolean needsLookahead() {
        return layout == NO_LAYOUT && count > 0 && !isOneBusyKey();
    }

    /** A guess from three of the hashes. Such a key stays in the cache by itself. */
    private boolean isOneBusyKey() {
        return count > 4 && hashes[0] == hashes[1] && hashes[0] == hashes[count - 1];
    }

    /** How many hashes {@link #copyHashesTo} gives. */
    int countToLoad() {
        return isOneBusyKey() ? 0 : count;
    }

    void copyHashesTo(int[] target, int at) {
        System.arraycopy(hashes, 0, target, at, countToLoad());
    }

    void setAddresses(long[] source, int at, Database database) {
        if (!isOneBusyKey()) {
            System.arraycopy(source, at, addresses, 0, count);
            layout = database.layout();
        }
    }

    /** Requests run in order. */
    void moveTo(int requestIndex) {
        current = end;
        end = endByRequest[requestIndex];
    }

    /** Returns a key's entry, or {@link #UNKNOWN}. {@code array} is the running request's. */
    @SuppressWarnings("ReferenceEquality")
    int entryOf(Bytes key, byte[] array) {
        if (key.array() == array && current < end) {
            long place = place(key.offset(), key.length());
            if (places[current] == place) {
                return current;
            }
            if (current + 1 < end && places[current + 1] == place) {
                return ++current;
            }
        }
        return UNKNOWN;
    }

    int hash(int entry, Bytes key) {
        return entry == UNKNOWN ? Database.hash(key) : hashes[entry];
    }

    long likelyAddress(int entry, Database database) {
        return entry != UNKNOWN && database.layout() == layout ? addresses[entry] : HashIndex.NONE;
    }

    private static long place(int offset, int length) {
        return (long) offset << Integer.SIZE | length;
    }
}
