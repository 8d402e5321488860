package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.ValueKind;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes a snapshot file, key by key, to a stream that leads to a {@link ChecksumOutput}. A failure of the stream is an {@link java.io.UncheckedIOException}. */
public final class RdbWriter {
    private static final int BUFFER_SIZE = 32 * 1024;

    private final RdbOutput out;
    private int database = -1;

    private final RdbTarget target;

    /**
     * Starts the file with its header, AUX fields and function libraries.
     *
     * @param kinds what it will hold, so that it gets the lowest version that carries that
     */
    public RdbWriter(
            OutputStream stream,
            RdbTarget target,
            Set<ValueKind> kinds,
            Map<String, String> auxFields,
            List<Bytes> libraries) {
        this.target = target;
        out = new RdbOutput(stream, BUFFER_SIZE);
        int version = kinds.stream()
                .mapToInt(kind -> Rdb.versionFor(target.typeByte(kind), target.dialect()))
                .reduce(libraries.isEmpty() ? Rdb.BASE_VERSION : Rdb.FIRST_VERSION_WITH_FUNCTIONS, Math::max);
        out.writeRaw(Bytes.of(
                String.format(Locale.ROOT, version == Rdb.VALKEY_VERSION ? "VALKEY%03d" : "REDIS%04d", version)));
        auxFields.forEach((name, value) -> {
            out.writeByte(Rdb.OP_AUX);
            out.writeString(name);
            out.writeString(value);
        });
        for (Bytes code : libraries) {
            out.writeByte(Rdb.OP_FUNCTION);
            out.writeBytes(code);
        }
    }

    /** Call it before the keys or after them, as the data says. */
    public void write(ModuleData data) {
        out.writeByte(Rdb.OP_MODULE_AUX);
        ModuleValues.writeData(data, out);
    }

    /** Tells a reader how large a database will be, so that it can size its tables once. */
    public void writeSizeHint(int databaseNumber, long keys, long keysWithDeadline) {
        select(databaseNumber);
        out.writeByte(Rdb.OP_SIZE_HINT);
        out.writeUnsigned(keys);
        out.writeUnsigned(keysWithDeadline);
    }

    /** Adds a key. Databases may come in any order and more than once. */
    public void write(StoredKey key) {
        select(key.database());
        if (key.deadline() != Keys.NO_DEADLINE) {
            out.writeByte(Rdb.OP_EXPIRY_MILLIS);
            out.writeLittleEndian(key.deadline(), 8);
        }
        int typeByte = target.typeByte(ValueKind.of(key.value()));
        out.writeByte(typeByte);
        out.writeBytes(key.key());
        ValueCodec.write(key.value(), typeByte, out);
    }

    /** Ends the file but for its checksum, and passes all on to the stream. */
    public void finish() {
        out.writeByte(Rdb.OP_END);
        out.flush();
    }

    private void select(int databaseNumber) {
        if (databaseNumber != database) {
            database = databaseNumber;
            out.writeByte(Rdb.OP_SELECT);
            out.writeUnsigned(databaseNumber);
        }
    }
}
