package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.spi.StoredKey;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Map;

/** Writes a snapshot file, key by key. A failure of the stream is an {@link java.io.UncheckedIOException}. */
public final class RdbWriter {
    private static final int BUFFER_SIZE = 256 * 1024;

    private final RdbOutput out;
    private int database = -1;

    /** Starts the file with its header and AUX fields. */
    public RdbWriter(OutputStream stream, Map<String, String> auxFields) {
        out = new RdbOutput(stream, BUFFER_SIZE);
        out.writeRaw(Bytes.of(String.format(Locale.ROOT, "REDIS%04d", Rdb.WRITTEN_VERSION)));
        auxFields.forEach((name, value) -> {
            out.writeByte(Rdb.OP_AUX);
            out.writeString(name);
            out.writeString(value);
        });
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
        out.writeByte(ValueCodec.typeByte(key.value().type()));
        out.writeBytes(key.key());
        ValueCodec.write(key.value(), out);
    }

    /** Ends the file with its checksum, and flushes it to the stream. */
    public void finish() {
        out.writeByte(Rdb.OP_END);
        out.finish();
    }

    private void select(int databaseNumber) {
        if (databaseNumber != database) {
            database = databaseNumber;
            out.writeByte(Rdb.OP_SELECT);
            out.writeUnsigned(databaseNumber);
        }
    }
}
