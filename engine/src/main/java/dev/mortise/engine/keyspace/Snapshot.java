package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.ValueKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keyspace as it was at one moment, read by one thread while commands go on. It needs no fork: records are copied
 * under the lock in short slices, and decoded outside it. See {@link Capture} for how a write keeps the old state.
 */
public final class Snapshot implements AutoCloseable {
    /** They fit one chunk, and take less than a tenth of a millisecond under the lock. */
    public static final int KEYS_PER_STEP = 1536;

    private final Keyspace keyspace;
    private final EngineLock lock;
    private final CapturedRecords records;
    private final ArrayDeque<Capture> captures = new ArrayDeque<>();
    private final List<Size> sizes = new ArrayList<>();
    private CapturedRecords.@Nullable Chunk current;
    private final Set<ValueKind> kinds = new HashSet<>();
    private final List<Bytes> libraries;
    private final List<ModuleData> moduleData;
    private long heldBytes;
    private boolean closed;

    /** How many keys a database that is not empty had at the cut. */
    public record Size(int database, long keys, long keysWithDeadline) {}

    Snapshot(Keyspace keyspace, EngineLock lock, List<Bytes> libraries, List<ModuleData> moduleData) {
        this.moduleData = moduleData;
        this.libraries = libraries;
        this.keyspace = keyspace;
        this.lock = lock;
        this.records = new CapturedRecords(keyspace.ledger());
        for (int number = 0; number < keyspace.databaseCount(); number++) {
            Database database = keyspace.database(number);
            if (database.size() > 0) {
                captures.add(new Capture(database, number, records));
                database.startCapture(captures.getLast());
                kinds.addAll(database.kinds());
                sizes.add(new Size(number, database.size(), database.keysWithDeadline()));
            }
        }
    }

    public List<Size> sizes() {
        return sizes;
    }

    public Set<ValueKind> kinds() {
        return kinds;
    }

    /** The code of the function libraries. */
    public List<Bytes> libraries() {
        return libraries;
    }

    public List<ModuleData> moduleData() {
        return moduleData;
    }

    /** The size of the copied records that were waiting at the last step. */
    public long heldBytes() {
        return heldBytes;
    }

    /** Passes every key to the sink, which runs outside the lock. */
    public void forEach(Consumer<StoredKey> sink) {
        boolean more = true;
        while (more) {
            more = step(KEYS_PER_STEP, sink);
        }
    }

    /** Passes about {@code count} keys to the sink, which must not keep their bytes, and returns whether to call again. */
    public boolean step(int count, Consumer<StoredKey> sink) {
        boolean more = lock.callInBackground(() -> advance(count));
        if (current != null) {
            current.forEach(keyspace.types(), sink);
        }
        return more;
    }

    private boolean advance(int count) {
        if (current != null) {
            records.release(current);
        }
        if (!captures.isEmpty() && !records.hasBacklog() && !captures.getFirst().advance(count)) {
            captures.remove();
        }
        heldBytes = records.bytes();
        current = records.poll();
        return current != null || !captures.isEmpty();
    }

    /** Ends the snapshot. One that was cut short still walks the rest, to clear its marks. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            lock.run(records::discard);
            forEach(key -> {});
            lock.run(keyspace::endSnapshot);
        }
    }
}
