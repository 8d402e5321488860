package dev.mortise.engine.keyspace;

import dev.mortise.api.CommandException;
import dev.mortise.api.spi.TypedValue;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the references to objects and the memory that they take, and runs each one's {@code free} hook once. */
public final class ValueLedger {
    private static final Logger LOG = LoggerFactory.getLogger(ValueLedger.class);

    /** The rest is for garbage, requests, replies and snapshots. A JVM whose heap is full can do nothing at all. */
    private static final long MAX_DATA_BYTES =
            (long) (0.7 * Math.max(Runtime.getRuntime().maxMemory() - (32 << 20), 1 << 20));

    /** What eviction keeps the data within, so that the free room in its pages fits too. */
    public static final long MAX_CACHE_BYTES = MAX_DATA_BYTES / 4 * 3;

    /** A hook for a smaller value is over before another thread could start on it. */
    private static final long MIN_BACKGROUND_BYTES = 64 * 1024;

    /** Queued commands may take a little more, so that a transaction can still delete. */
    private static final long MAX_BYTES_WITH_QUEUES = MAX_DATA_BYTES + MAX_DATA_BYTES / 10;

    private final ArrayDeque<SharedValue> unreferenced = new ArrayDeque<>();
    private Consumer<TypedValue<?>> finalizer = ValueLedger::free;
    private long memory;
    private final Queue<TypedValue<?>> backlog = new ConcurrentLinkedQueue<>();

    /** Without the objects that only a snapshot holds: evicting more keys would not free those. */
    private long keyedMemory;

    private final long[] keyedMemoryByType = new long[256];
    private long tableCapacity;
    private long tableMemory;
    private long peakMemory;
    private long queuedMemory;

    /** Notes a change in the size of the databases' pages and indexes, and in how much of that is in use. */
    void addTableMemory(long capacity, long used) {
        tableCapacity += capacity;
        tableMemory += used;
        notePeak();
    }

    /** Ends a command that may need memory if the data has reached its share of the heap. */
    public void checkRoom() {
        if (memory + tableCapacity > MAX_DATA_BYTES) {
            throw new CommandException("OOM command not allowed when the data nearly fills the Java heap.");
        }
    }

    /** Counts memory that commands take while they wait in a transaction, or throws if there is no room for more. */
    public void addQueued(long bytes) {
        if (bytes > 0 && memory + tableCapacity + queuedMemory + bytes > MAX_BYTES_WITH_QUEUES) {
            throw new CommandException("OOM command not allowed when data and transactions nearly fill the Java heap.");
        }
        queuedMemory += bytes;
    }

    void retainForKey(SharedValue value) {
        retain(value);
        if (value.keyReferences++ == 0) {
            addKeyed(value, value.memory);
        }
    }

    void releaseForKey(SharedValue value) {
        release(value);
        if (--value.keyReferences == 0) {
            addKeyed(value, -value.memory);
        }
    }

    private void addKeyed(SharedValue value, long bytes) {
        keyedMemory += bytes;
        keyedMemoryByType[value.typeTag] += bytes;
    }

    long objectBytes(int typeTag) {
        return keyedMemoryByType[typeTag];
    }

    void retain(SharedValue value) {
        if (value.references++ == 0) {
            memory += value.memory;
        }
    }

    void release(SharedValue value) {
        if (--value.references == 0) {
            memory -= value.memory;
            unreferenced.add(value);
        }
    }

    void resize(SharedValue value, long bytes) {
        if (value.references > 0) { // One that no key has yet may be measured outside the lock.
            memory += bytes - value.memory;
            addKeyed(value, value.keyReferences > 0 ? bytes - value.memory : 0);
            notePeak();
        }
        value.memory = bytes;
    }

    /** Frees what was released. This waits for the end of a command, which may move a value to another key. */
    public void freeUnreferenced() {
        while (!unreferenced.isEmpty()) {
            SharedValue value = unreferenced.remove();
            if (value.references == 0 && !value.freed) {
                value.freed = true;
                if (value.typed().type().freesOnAnyThread() && value.memory >= MIN_BACKGROUND_BYTES) {
                    backlog.add(value.typed());
                } else {
                    finalizer.accept(value.typed());
                }
            }
        }
    }

    /** Runs the hooks that were put off. It needs no lock. */
    public void freeBacklog() {
        for (TypedValue<?> value = backlog.poll(); value != null; value = backlog.poll()) {
            finalizer.accept(value);
        }
    }

    public int backgroundBacklog() {
        return backlog.size();
    }

    /** Lets a test stand between the count and the hook. */
    public void freeWith(Consumer<TypedValue<?>> action) {
        finalizer = action;
    }

    /** Runs the hook of a value that no key holds. Its failure is no reason to fail anything else. */
    public static void free(TypedValue<?> value) {
        try {
            value.free();
        } catch (RuntimeException | Error e) {
            LOG.error("The free hook of type '{}' failed", value.type(), e);
        }
    }

    /** The bytes that keys and values take, by the types' own estimates. */
    public long usedMemory() {
        return keyedMemory + tableMemory;
    }

    /** All that the data keeps of the heap. */
    public long heldMemory() {
        return memory + tableCapacity;
    }

    /** The free room in the pages of records. */
    public long unusedPageMemory() {
        return tableCapacity - tableMemory;
    }

    /** Call it after each change that may have needed memory. */
    void notePeak() {
        peakMemory = Math.max(peakMemory, usedMemory());
    }

    /** The most that {@link #usedMemory} has been. */
    public long peakMemory() {
        return peakMemory;
    }
}
