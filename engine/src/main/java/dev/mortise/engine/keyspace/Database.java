package dev.mortise.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Keys;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.api.spi.ValueKind;
import dev.mortise.structures.BlockArena;
import dev.mortise.structures.HashIndex;
import dev.mortise.structures.SeededHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one database. It knows nothing of the time or the log: it stores, finds and removes records, and hands a
 * running snapshot the old state before each change.
 */
public final class Database {
    private static final AtomicInteger SERIAL_NUMBERS = new AtomicInteger();

    /** Drawing keys until one has a deadline pays while at least one in this many has. */
    private static final int MAX_DRAWS_PER_DEADLINE = 64;

    /** A zone holds up to 30,000 or so, which would take many milliseconds to delete. */
    private static final int MAX_SWEPT_RECORDS = 512;

    /** Fewer stay in the processor's cache. */
    private static final int MIN_PREFETCHED_OBJECTS = 4096;

    private final int serialNumber = SERIAL_NUMBERS.incrementAndGet();
    private final HashIndex index = new HashIndex();
    private final BlockArena arena = new BlockArena();
    private final Deadlines deadlines = new Deadlines();
    private final Census census = new Census();
    private final HandleTable handles;
    private final TypeTable types;
    private final ValueLedger ledger;
    private final Usage usage;
    private long reportedCapacity;
    private long reportedUse;
    private @Nullable Capture capture;
    private boolean retired;

    Database(TypeTable types, ValueLedger ledger, Usage usage) {
        this.usage = usage;
        this.types = types;
        this.ledger = ledger;
        this.handles = new HandleTable(ledger);
    }

    public static int hash(Bytes key) {
        return SeededHash.of(key.array(), key.offset(), key.length());
    }

    /** Returns a key's record, expired or not. */
    public @Nullable RedisObject find(Bytes key, int hash) {
        return find(key, hash, HashIndex.NONE);
    }

    /** As {@link #find(Bytes, int)}, trying first an address that {@link #prefetch} gave under the same {@link #layout}. */
    public @Nullable RedisObject find(Bytes key, int hash, long likelyAddress) {
        long address = likelyAddress == HashIndex.NONE ? index.find(hash, 0) : likelyAddress;
        if (address == HashIndex.NONE) {
            return null;
        }
        RedisObject object = objectAt(address);
        return object.isRecordOf(key) ? object : search(key, hash);
    }

    private @Nullable RedisObject search(Bytes key, int hash) {
        for (int skip = 0; ; skip++) {
            long address = index.find(hash, skip);
            RedisObject object = address == HashIndex.NONE ? null : objectAt(address);
            if (object == null || object.isRecordOf(key)) {
                return object;
            }
        }
    }

    /** While this stays the same, the address of a record remains that of a record or of a free block. */
    public long layout() {
        return (long) serialNumber << 32 | Integer.toUnsignedLong(arena.droppedPages());
    }

    /**
     * Loads the index slots and then the records of many keys, so that their cache misses overlap, and stores each key's likely
     * address. The result means nothing, but must be used, or the compiler drops the loads.
     */
    public long prefetch(int[] hashes, long[] addresses, int count) {
        long sink = index.findAll(hashes, addresses, count) + arena.touchAll(addresses, count);
        return handles.size() < MIN_PREFETCHED_OBJECTS ? sink : sink + touchObjects(addresses, count);
    }

    /** The collector has mostly put an object's parts right behind it. */
    private long touchObjects(long[] addresses, int count) {
        long sink = 0;
        for (int i = 0; i < count; i++) {
            SharedValue shared = addresses[i] == HashIndex.NONE ? null : shared(objectAt(addresses[i]));
            sink += shared != null && shared.value instanceof Opaque ? 1 : 0;
        }
        return sink;
    }

    /** As {@link #prefetch}, for keys that are about to be created. */
    long prefetchSlots(int[] hashes, long[] scratch, int count) {
        return index.touchAll(hashes, scratch, count);
    }

    boolean mayHave(int hash) {
        return index.find(hash, 0) != HashIndex.NONE;
    }

    /**
     * Creates a key from an inline record without deadlines of parts, while no snapshot runs. The caller must {@link
     * #reportMemory} afterwards.
     */
    void addCopy(RedisObject record, int hash) {
        long address = arena.allocate(record.size());
        record.copyTo(arena.array(address), BlockArena.offset(address));
        if (record.hasDeadline()) {
            deadlines.add(BlockArena.zone(address), record.deadline());
        }
        census.add(record.typeTag(), record.needsLaterLayout(), false, record.size());
        index.add(hash, address);
    }

    /** Sizes an empty database for this many keys. */
    public void reserve(long keys) {
        index.reserve(keys);
        reportMemory();
    }

    /**
     * Creates a key's record, or replaces it.
     *
     * @param old the key's present record
     * @param now the time of this use of the key, or {@link Usage#NO_USE}
     */
    public void store(@Nullable RedisObject old, Bytes key, int hash, Contents contents, long deadline, long now) {
        int size = RedisObject.size(key.length(), contents.payloadLength(), deadline != Keys.NO_DEADLINE);
        if (old != null) {
            beforeChange(old);
        }
        // All that can run out of memory comes before anything is given up.
        boolean inPlace = old != null && BlockArena.blockSize(old.size()) == BlockArena.blockSize(size);
        long address = inPlace ? requireNonNull(old).address() : arena.allocate(size);
        SharedValue shared = contents.shared();
        boolean keepsObject = shared != null && old != null && shared == shared(old);
        int handle = keepsObject ? requireNonNull(old).handle() : shared == null ? 0 : handles.add(shared);
        if (deadline != Keys.NO_DEADLINE) {
            deadlines.add(BlockArena.zone(address), deadline);
        }
        if (contents.hasPartDeadlines()) {
            deadlines.note(BlockArena.zone(address), contents.partDeadline());
        }
        census.add(contents.typeTag(), contents.needsLaterLayout(), contents.hasPartDeadlines(), size);
        if (old == null) {
            index.add(hash, address);
        } else {
            forget(old, keepsObject);
        }
        byte[] page = arena.array(address);
        int offset = BlockArena.offset(address);
        if (!inPlace) {
            RedisObject.writeKey(page, offset, key);
        }
        boolean captured = capture != null && capture.isAhead(address);
        RedisObject.writeValue(page, offset, key.length(), contents, handle, deadline, captured, usage.stamp(old, now));
        if (old != null && !inPlace) {
            index.replace(hash, old.address(), address);
            arena.free(old.address());
        }
        if (!inPlace) {
            reportMemory();
        }
        ledger.notePeak();
    }

    void reportMemory() {
        long capacity = retired ? 0 : arena.capacity() + index.memory();
        long use = retired ? 0 : arena.used() + index.memory();
        ledger.addTableMemory(capacity - reportedCapacity, use - reportedUse);
        reportedCapacity = capacity;
        reportedUse = use;
    }

    public void remove(RedisObject object, int hash) {
        beforeChange(object);
        index.remove(hash, object.address());
        forget(object, false);
        arena.free(object.address());
        reportMemory();
    }

    private void forget(RedisObject object, boolean keepsObject) {
        census.remove(object);
        if (!object.isInline() && !keepsObject) {
            handles.remove(object.handle());
        }
        if (object.hasDeadline()) {
            deadlines.remove(object.deadline());
        }
    }

    /** Every change to a key passes here first, a change inside its object included. */
    public void beforeChange(RedisObject object) {
        if (capture != null && !object.isCaptured() && capture.isAhead(object.address())) {
            capture.add(object, shared(object));
            object.setCaptured(true);
        }
    }

    /** The object behind a record, or null if its value is inline. */
    public @Nullable SharedValue shared(RedisObject object) {
        return object.isInline() ? null : handles.get(object.handle());
    }

    /**
     * The value of a record that has this type: its object, or one unpacked from its bytes.
     *
     * @param detached whether an unpacked value must stay valid when the database changes
     */
    @SuppressWarnings("unchecked")
    public <T> T value(RedisObject object, DataType<T> type, boolean detached) {
        return object.isInline() ? TypeTable.unpack(type, object, detached) : (T) handles.get(object.handle()).value;
    }

    /** A value to look at before the next change. */
    public TypedValue<?> value(RedisObject object) {
        SharedValue shared = shared(object);
        return shared == null ? TypeTable.unpackTyped(types.typeOf(object), object) : shared.typed();
    }

    /** What another record needs to have the same value. An object is shared, not copied. */
    public Contents contents(RedisObject object) {
        Bytes inline = object.isInline() ? object.payload().copy() : null;
        return new Contents(
                object.typeTag(),
                object.encodingTag(),
                inline,
                shared(object),
                nextPartDeadline(object),
                object.needsLaterLayout());
    }

    public long nextPartDeadline(RedisObject object) {
        return object.hasPartDeadlines() ? value(object).nextPartDeadline() : Keys.NO_DEADLINE;
    }

    /** Visits records as {@link HashIndex#scan} does. The visitor must not change the database. */
    public long scan(long cursor, int count, Consumer<RedisObject> visitor) {
        RecordWalk walk = new RecordWalk(arena, 2L * count, visitor);
        long next = index.scan(cursor, count, walk);
        walk.flush();
        return next;
    }

    /** Visits records as {@link BlockArena#walk} does. One that moves between calls may be missed, or come twice. */
    long walk(long cursor, int count, Consumer<RedisObject> visitor) {
        return arena.walk(cursor, count, address -> visitor.accept(objectAt(address)));
    }

    public @Nullable RedisObject random(RandomGenerator random) {
        return size() == 0 ? null : objectAt(index.random(random));
    }

    /** Visits about this many random records, or some with a deadline. There must be one. The visitor must not change the database. */
    public void sample(int count, boolean withDeadline, RandomGenerator random, Consumer<RedisObject> visitor) {
        if (withDeadline && deadlines.count() < size() / MAX_DRAWS_PER_DEADLINE) {
            int zone = deadlines.takeDueZone(Long.MAX_VALUE);
            arena.forEachBlock(zone, address -> {
                RedisObject object = objectAt(address);
                if (object.isPerishable()) {
                    deadlines.note(zone, nextDeadline(object));
                }
                if (object.hasDeadline()) {
                    visitor.accept(object);
                }
            });
            return;
        }
        int[] left = {count};
        RecordWalk walk = new RecordWalk(arena, count, object -> {
            if (!withDeadline || object.hasDeadline()) {
                visitor.accept(object);
                left[0]--;
            }
        });
        while (left[0] > 0) {
            index.sample(random, count, walk);
            walk.flush();
        }
    }

    /** Finds a record again without a copy of its key. */
    public record Bookmark(int hash, long address) {
        public static Bookmark of(RedisObject object) {
            return new Bookmark(Database.hash(object.key()), object.address());
        }
    }

    /** Returns null if the record has gone or moved. */
    public @Nullable RedisObject find(Bookmark bookmark) {
        for (int skip = 0; ; skip++) {
            long address = index.find(bookmark.hash, skip);
            if (address == HashIndex.NONE || address == bookmark.address) {
                return address == HashIndex.NONE ? null : objectAt(address);
            }
        }
    }

    long recordBytes(int typeTag) {
        return census.bytes(typeTag);
    }

    /**
     * Passes some records of one zone that have expired, or have expired parts, to the visitor, which must remove or replace them.
     *
     * @return false if no zone holds one
     */
    public boolean sweepNextZone(long now, Consumer<RedisObject> due) {
        int zone = deadlines.takeDueZone(now);
        if (zone == Deadlines.NO_ZONE) {
            return false;
        }
        List<RedisObject> found = new ArrayList<>();
        arena.forEachBlock(zone, address -> {
            if (found.size() == MAX_SWEPT_RECORDS) {
                return;
            }
            RedisObject object = objectAt(address);
            long next = nextDeadline(object);
            if (next != Keys.NO_DEADLINE && next < now) {
                found.add(object);
            } else if (next != Keys.NO_DEADLINE) {
                deadlines.note(zone, next);
            }
        });
        if (found.size() == MAX_SWEPT_RECORDS) {
            deadlines.note(zone, now - 1);
        }
        found.forEach(due);
        return true;
    }

    /** As {@link BlockArena#compact}. It does nothing during a snapshot, whose cursor goes by addresses. */
    public boolean compact(int count) {
        boolean moved = capture == null && arena.compact(count, this::follow);
        if (moved) {
            reportMemory();
        }
        return moved;
    }

    private void follow(long from, long to) {
        RedisObject object = objectAt(to);
        index.replace(hash(object.key()), from, to);
        if (object.isPerishable()) {
            deadlines.note(BlockArena.zone(to), nextDeadline(object));
        }
    }

    /** Of the key or of any of its parts. */
    private long nextDeadline(RedisObject object) {
        long ofParts = nextPartDeadline(object);
        // As unsigned, no deadline is the latest.
        return Long.compareUnsigned(object.deadline(), ofParts) < 0 ? object.deadline() : ofParts;
    }

    boolean holdsPages() {
        return arena.capacity() > 0;
    }

    public boolean hasType(RedisObject object, DataType<?> type) {
        return types.typeOf(object) == type;
    }

    public void checkType(RedisObject object, DataType<?> type) {
        if (!hasType(object, type)) {
            throw hasType(object, Opaque.TYPE)
                    ? new CommandException("WRONGTYPE the key holds a value of type '" + typeName(object)
                            + "', whose module is not loaded")
                    : CommandException.wrongType();
        }
    }

    /** What {@code TYPE} replies. */
    public String typeName(RedisObject object) {
        SharedValue shared = shared(object);
        return shared == null ? types.typeOf(object).name() : shared.typed().typeName();
    }

    public Set<ValueKind> kinds() {
        return census.kinds(types);
    }

    public long size() {
        return index.size();
    }

    public long keysWithDeadline() {
        return deadlines.count();
    }

    public long keysWithPartDeadlines() {
        return census.countWithPartDeadlines();
    }

    public long averageMillisLeft(long now) {
        return deadlines.averageMillisLeft(now);
    }

    /** The bytes of one key: its record, its slot in the index, and its object if it has one, shared or not. */
    public long memoryOf(RedisObject object) {
        SharedValue shared = shared(object);
        return (shared == null ? 0 : shared.memory) + object.size() + Long.BYTES;
    }

    void startCapture(Capture newCapture) {
        capture = newCapture;
    }

    void endCapture() {
        capture = null;
        if (retired) {
            handles.clear();
        }
    }

    /** Gives up the values of a database that has been replaced, once no snapshot needs them. */
    public void retire() {
        retired = true;
        reportMemory();
        if (capture == null) {
            handles.clear();
        }
    }

    boolean isRetired() {
        return retired;
    }

    private RedisObject objectAt(long address) {
        return RedisObject.at(arena, address);
    }
}
