package dev.mortise.engine.keyspace;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.Encoding;
import dev.mortise.api.SettingValues;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.TypedValue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All the databases of an engine. */
public final class Keyspace {
    private final TypeTable types;
    private final SettingValues settings;
    private final ValueLedger ledger = new ValueLedger();
    private final Usage usage = new Usage();
    private final Database[] databases;
    private boolean snapshotRunning;

    public Keyspace(TypeTable types, SettingValues settings, int databaseCount) {
        this.settings = settings;
        this.types = types;
        this.databases = new Database[databaseCount];
        Arrays.setAll(databases, number -> newDatabase());
    }

    public TypeTable types() {
        return types;
    }

    public ValueLedger ledger() {
        return ledger;
    }

    public Usage usage() {
        return usage;
    }

    /** The bytes of a type's records and objects. */
    public long memoryOf(DataType<?> type) {
        int tag = types.tagOf(type);
        return ledger.objectBytes(tag)
                + Arrays.stream(databases)
                        .mapToLong(database -> database.recordBytes(tag))
                        .sum();
    }

    public int databaseCount() {
        return databases.length;
    }

    public long keyCount() {
        return Arrays.stream(databases).mapToLong(Database::size).sum();
    }

    public Database database(int number) {
        return databases[number];
    }

    /**
     * Chooses a value's encoding, and packs or measures it. This runs the type's code, and changes no key.
     *
     * @param shared the holder that the value has already, if any
     */
    public <T> Contents encode(DataType<T> type, T value, @Nullable SharedValue shared) {
        int typeTag = types.tagOf(type);
        type.reshape(value, settings);
        List<Encoding<T>> encodings = type.encodings();
        for (int tag = 0; ; tag++) {
            Encoding<T> encoding = encodings.get(tag);
            if (encoding.accepts().test(value)) {
                Encoding.Inline<T> inline = encoding.inline();
                if (inline == null) {
                    SharedValue holder =
                            shared == null ? new SharedValue(new TypedValue<>(type, value), typeTag) : shared;
                    ledger.resize(holder, type.memory(value));
                    return new Contents(
                            typeTag, tag, null, holder, type.nextPartDeadline(value), type.needsLaterLayout(value));
                }
                Bytes packed = inline.pack().apply(value);
                if (packed.length() <= Encoding.MAX_INLINE_LENGTH) {
                    return new Contents(
                            typeTag, tag, packed, null, type.nextPartDeadline(value), type.needsLaterLayout(value));
                }
            }
        }
    }

    public <T> Contents encode(TypedValue<T> value) {
        return encode(value.type(), value.value(), null);
    }

    /** Empties a database by replacing it, so a running snapshot keeps the old one. Returns how many keys it had. */
    public long flush(int number) {
        Database old = databases[number];
        if (old.holdsPages()) {
            replace(number, newDatabase());
        }
        return old.size();
    }

    /** One that counts towards the memory in use, and must be put in place or retired. */
    public Database newDatabase() {
        return new Database(types, ledger, usage);
    }

    public void replace(int number, Database next) {
        Database old = databases[number];
        databases[number] = next;
        old.retire();
    }

    public long flushAll() {
        return IntStream.range(0, databases.length).mapToLong(this::flush).sum();
    }

    public void swap(int first, int second) {
        Database swapped = databases[first];
        databases[first] = databases[second];
        databases[second] = swapped;
    }

    /** Makes the cut. Only one snapshot runs at a time. */
    public Snapshot beginSnapshot(EngineLock lock, List<Bytes> libraries, List<ModuleData> moduleData) {
        if (snapshotRunning) {
            throw new IllegalStateException("a snapshot is running already");
        }
        snapshotRunning = true;
        return new Snapshot(this, lock, libraries, moduleData);
    }

    void endSnapshot() {
        snapshotRunning = false;
        ledger.freeUnreferenced();
    }
}
