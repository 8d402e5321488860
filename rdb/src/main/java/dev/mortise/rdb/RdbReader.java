package dev.mortise.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.StoredKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot file of Redis or Valkey. What it cannot represent it refuses; it never skips data. */
public final class RdbReader {
    /** The size of a stream that ends where the snapshot does. */
    public static final long UNKNOWN_SIZE = Long.MAX_VALUE;

    private static final Pattern HEADER = Pattern.compile("REDIS(\\d{4})|VALKEY(\\d{3})");

    private static final int MIN_PLAUSIBLE_KEY_BYTES = 12;

    private final RdbInput in;
    private final ValueCodec codec;
    private final Sink sink;
    private int database;
    private long deadline = Keys.NO_DEADLINE;
    private long recordOffset;
    private @Nullable Bytes key;

    /** How many more keys the size hints may announce. */
    private long plausibleKeys;

    /** Takes what a file holds, and may refuse any of it with {@link MalformedDataException}. */
    @FunctionalInterface
    public interface Sink {
        void key(StoredKey key, long offset);

        default void aux(Bytes name, Bytes value) {}

        default void library(Bytes code) {
            throw unsupported("a function library");
        }

        default void moduleData(ModuleData data) {
            throw unsupported("data of the module '" + data.value().typeName() + "'");
        }

        /** Announces keys without a deadline. All such counts together are in proportion to the file's size. */
        default void expect(int database, long lastingKeys) {}
    }

    private RdbReader(RdbInput in, ValueCodec codec, Sink sink) {
        long plausibleSize =
                in.remaining() == UNKNOWN_SIZE ? Runtime.getRuntime().maxMemory() / 32 : in.remaining();
        this.plausibleKeys = plausibleSize / MIN_PLAUSIBLE_KEY_BYTES;
        this.in = in;
        this.codec = codec;
        this.sink = sink;
    }

    /** Whether a file that starts with this byte is a snapshot, rather than a log of commands. */
    public static boolean canStartWith(int firstByte) {
        return firstByte == 'R' || firstByte == 'V';
    }

    /**
     * Passes everything to the sink. The checksum is verified
     * last, so the keys count only if this returns.
     *
     * @param size the bytes in the stream, which may be read past the end of the snapshot
     * @return the length of the snapshot
     * @throws MalformedDataException with the offset, the key and the cause
     */
    public static long read(InputStream stream, long size, ValueCodec codec, Sink sink) throws IOException {
        RdbReader reader = new RdbReader(new RdbInput(stream, size), codec, sink);
        try {
            reader.readFile();
            return reader.in.offset();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        } catch (MalformedDataException e) {
            String key = reader.key == null ? "" : ", key " + reader.key.quoted();
            throw e.prefixed("at offset " + reader.recordOffset + key + ": ");
        }
    }

    private void readFile() {
        int version = readHeader();
        in.dialect = Rdb.dialectOf(version);
        for (int opcode = nextOpcode(); opcode != Rdb.OP_END; opcode = nextOpcode()) {
            readRecord(opcode);
        }
        if (version >= Rdb.FIRST_VERSION_WITH_CHECKSUM) {
            long actual = in.checksum();
            long stored = in.readLittleEndian(8);
            // Zero is what a server writes with rdbchecksum off.
            if (stored != 0 && stored != actual) {
                throw new MalformedDataException("the checksum is wrong, so the file is damaged");
            }
        }
    }

    private int readHeader() {
        Matcher header = HEADER.matcher(new String(in.readRaw(Math.min(Rdb.HEADER_LENGTH, in.remaining())), US_ASCII));
        if (!header.matches()) {
            throw new UnsupportedDataException("this is not an RDB file");
        }
        boolean valkey = header.group(1) == null;
        int version = Integer.parseInt(header.group(valkey ? 2 : 1));
        if (!Rdb.isKnownVersion(version) || valkey != (version == Rdb.VALKEY_VERSION)) {
            throw new UnsupportedDataException("the RDB version " + header.group() + " is not supported");
        }
        return version;
    }

    private int nextOpcode() {
        recordOffset = in.offset();
        key = null;
        return in.readByte();
    }

    private void readRecord(int opcode) {
        switch (opcode) {
            case Rdb.OP_SELECT -> database = readDatabaseNumber();
            case Rdb.OP_EXPIRY_MILLIS -> deadline = Math.max(0, in.readLittleEndian(8));
            case Rdb.OP_EXPIRY_SECONDS -> deadline = 1000 * in.readLittleEndian(4);
            case Rdb.OP_AUX -> sink.aux(Bytes.wrap(in.readString()), Bytes.wrap(in.readString()));
            case Rdb.OP_FREQUENCY -> in.readByte();
            case Rdb.OP_IDLE -> skipLengths(1);
            case Rdb.OP_SIZE_HINT -> readSizeHint();
            case Rdb.OP_SLOT_SIZES -> skipLengths(3);
            case Rdb.OP_MODULE_AUX -> sink.moduleData(ModuleValues.readData(in));
            case Rdb.OP_FUNCTION -> sink.library(Bytes.wrap(in.readString()));
            case Rdb.OP_OLD_FUNCTION -> throw unsupported("a function in the form of Redis 7's release candidates");
            case Rdb.OP_KEY_METADATA -> throw unsupported("a module's key metadata or a slot import");
            default -> readKey(opcode);
        }
    }

    private int readDatabaseNumber() {
        long number = in.readLength();
        if (number < 0 || number > Integer.MAX_VALUE) {
            throw new MalformedDataException("there is no database " + Long.toUnsignedString(number));
        }
        return (int) number;
    }

    private void readSizeHint() {
        long all = in.readLength();
        long keys = Math.clamp(all - in.readLength(), 0, plausibleKeys);
        plausibleKeys -= keys;
        sink.expect(database, keys);
    }

    private void readKey(int typeByte) {
        Bytes name = in.readView();
        key = name;
        sink.key(new StoredKey(database, name, codec.read(typeByte, in), deadline), recordOffset);
        deadline = Keys.NO_DEADLINE;
    }

    private void skipLengths(int count) {
        for (int i = 0; i < count; i++) {
            in.readLength();
        }
    }

    private static MalformedDataException unsupported(String what) {
        return new UnsupportedDataException("the file holds " + what + ", which Mortise cannot keep");
    }
}
