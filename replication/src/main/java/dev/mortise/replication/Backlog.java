package dev.mortise.replication;

import dev.mortise.api.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The latest bytes of a stream, by their offsets in it. Chunks are used again, so a steady stream leaves the collector nothing to do. */
final class Backlog {
    private static final int CHUNK_SIZE = 256 * 1024;
    private static final int MAX_SPARE_CHUNKS = 16;

    private final List<byte[]> chunks = new ArrayList<>();
    private final ArrayDeque<byte[]> spare = new ArrayDeque<>();
    private long start;
    private long end;

    /** Empties it, and goes on from an offset. */
    void restartAt(long offset) {
        chunks.clear();
        spare.clear();
        start = end = offset;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    void append(byte[] source, int length) {
        for (int done = 0; done < length; ) {
            int at = (int) ((end - start) % CHUNK_SIZE);
            if (at == 0) {
                chunks.add(spare.isEmpty() ? new byte[CHUNK_SIZE] : spare.pop());
            }
            int step = Math.min(length - done, CHUNK_SIZE - at);
            System.arraycopy(source, done, chunks.getLast(), at, step);
            done += step;
            end += step;
        }
    }

    /** Returns some of the bytes from an offset that it holds, which stay valid until the next change. */
    Bytes read(long offset) {
        int at = (int) ((offset - start) % CHUNK_SIZE);
        return Bytes.wrap(
                chunks.get((int) ((offset - start) / CHUNK_SIZE)), at, (int) Math.min(CHUNK_SIZE - at, end - offset));
    }

    /** Forgets the chunks that end at or before an offset. */
    void dropBefore(long offset) {
        if (offset - start >= CHUNK_SIZE) {
            List<byte[]> dropped = chunks.subList(0, (int) ((offset - start) / CHUNK_SIZE));
            start += (long) dropped.size() * CHUNK_SIZE;
            dropped.stream().limit(MAX_SPARE_CHUNKS - spare.size()).forEach(spare::push);
            dropped.clear();
        }
    }
}
