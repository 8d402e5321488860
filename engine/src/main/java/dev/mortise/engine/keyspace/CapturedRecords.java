package dev.mortise.engine.keyspace;

import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.structures.HashIndex;
import dev.mortise.structures.LittleEndian;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies of records, on their way from under the lock to the thread that saves them. Objects are retained, not copied. */
final class CapturedRecords {
    private static final int CHUNK_SIZE = 128 * 1024;
    private static final int MAX_SPARE_CHUNKS = 4;

    private final ValueLedger ledger;
    private final ArrayDeque<Chunk> chunks = new ArrayDeque<>();
    /** Used again, as each new one would bring the next collection, and its pause, closer. */
    private final ArrayDeque<Chunk> spare = new ArrayDeque<>();

    private long bytes;
    private boolean discarding;

    /** Records back to back, each after the number of its database, and the objects of those that have one. */
    static final class Chunk {
        private final byte[] bytes;
        private final List<SharedValue> objects = new ArrayList<>();
        private int size;

        private Chunk(int capacity) {
            bytes = new byte[capacity];
        }

        /** Needs no lock. */
        void forEach(TypeTable types, Consumer<StoredKey> sink) {
            Iterator<SharedValue> nextObject = objects.iterator();
            for (int at = 0; at < size; ) {
                RedisObject object = new RedisObject(bytes, at + Integer.BYTES, HashIndex.NONE);
                TypedValue<?> value = object.isInline()
                        ? TypeTable.unpackTyped(types.typeOf(object), object)
                        : nextObject.next().typed();
                sink.accept(new StoredKey(LittleEndian.getInt(bytes, at), object.key(), value, object.deadline()));
                at += Integer.BYTES + object.size();
            }
        }
    }

    CapturedRecords(ValueLedger ledger) {
        this.ledger = ledger;
    }

    void add(int database, RedisObject object, @Nullable SharedValue shared) {
        if (discarding) {
            return;
        }
        int size = Integer.BYTES + object.size();
        Chunk chunk = chunks.peekLast();
        if (chunk == null || chunk.bytes.length - chunk.size < size) {
            chunk = size > CHUNK_SIZE || spare.isEmpty() ? new Chunk(Math.max(CHUNK_SIZE, size)) : spare.pop();
            chunks.add(chunk);
        }
        if (shared != null) {
            chunk.objects.add(shared);
            ledger.retain(shared);
        }
        LittleEndian.putInt(chunk.bytes, chunk.size, database);
        object.copyTo(chunk.bytes, chunk.size + Integer.BYTES);
        chunk.size += size;
        bytes += size;
    }

    long bytes() {
        return bytes;
    }

    /** Whether writers have handed over so much that the cursor should wait for it to be saved. */
    boolean hasBacklog() {
        return chunks.size() > 1;
    }

    /** Takes the oldest chunk, which must later be {@link #release released}. */
    @Nullable
    Chunk poll() {
        return chunks.poll();
    }

    void release(Chunk chunk) {
        bytes -= chunk.size;
        chunk.objects.forEach(ledger::release);
        ledger.freeUnreferenced();
        if (spare.size() < MAX_SPARE_CHUNKS && chunk.bytes.length == CHUNK_SIZE) {
            chunk.objects.clear();
            chunk.size = 0;
            spare.push(chunk);
        }
    }

    /** Drops what has been captured, and whatever comes later. */
    void discard() {
        discarding = true;
        while (!chunks.isEmpty()) {
            release(chunks.remove());
        }
    }

    boolean isDiscarding() {
        return discarding;
    }
}
