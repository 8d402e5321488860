package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.api.spi.ValueKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Saves and loads the values of a set of types, in files and as {@code DUMP} payloads. */
public final class ValueCodec {
    private static final int PAYLOAD_BUFFER_SIZE = 256;
    private static final int VERSION_LENGTH = 2;
    private static final int CHECKSUM_LENGTH = 8;

    private final Map<String, DataType<?>> moduleTypes = new HashMap<>();
    private final @Nullable DataType<?>[] redisTypes = new DataType<?>[256];

    public ValueCodec(Collection<DataType<?>> types) {
        for (DataType<?> type : types) {
            if (Opaque.canHold(type)) {
                moduleTypes.put(type.name(), type);
            }
            type.typeBytes().forEach(typeByte -> redisTypes[typeByte] = type);
        }
    }

    /** Returns the payload of {@code DUMP}: the type byte, the value, the format's version and a checksum. */
    public static byte[] dump(TypedValue<?> value, RdbDialect dialect) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RdbOutput out = new RdbOutput(bytes, PAYLOAD_BUFFER_SIZE);
        ValueKind kind = ValueKind.of(value);
        RdbTarget target = RdbTarget.preferring(dialect, Set.of(kind));
        int typeByte = target.typeByte(kind);
        out.writeByte(typeByte);
        write(value, typeByte, out);
        return seal(bytes, out, Rdb.versionFor(typeByte, target.dialect()));
    }

    /** Returns the payload of {@code FUNCTION DUMP}. */
    public static byte[] dumpLibraries(List<Bytes> codes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RdbOutput out = new RdbOutput(bytes, PAYLOAD_BUFFER_SIZE);
        for (Bytes code : codes) {
            out.writeByte(Rdb.OP_FUNCTION);
            out.writeBytes(code);
        }
        return seal(bytes, out, Rdb.FIRST_VERSION_WITH_FUNCTIONS);
    }

    private static byte[] seal(ByteArrayOutputStream bytes, RdbOutput out, int version) {
        out.writeLittleEndian(version, VERSION_LENGTH);
        out.flush();
        byte[] body = bytes.toByteArray();
        return ByteBuffer.allocate(body.length + CHECKSUM_LENGTH)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(body)
                .putLong(Crc64.update(0, body, 0, body.length))
                .array();
    }

    /** Whether a payload ends in a known version and the right checksum. */
    public static boolean isIntact(Bytes payload) {
        int checked = payload.length() - CHECKSUM_LENGTH;
        if (checked < VERSION_LENGTH) {
            return false;
        }
        ByteBuffer bytes = ByteBuffer.wrap(payload.array()).order(ByteOrder.LITTLE_ENDIAN);
        int checksumAt = payload.offset() + checked;
        return Rdb.isKnownVersion(bytes.getShort(checksumAt - VERSION_LENGTH))
                && bytes.getLong(checksumAt) == Crc64.update(0, payload.array(), payload.offset(), checked);
    }

    /**
     * Loads the value of a payload that {@link #isIntact is intact}.
     *
     * @throws MalformedDataException if it does not hold exactly one value of a known type
     */
    public TypedValue<?> restore(Bytes payload) {
        RdbInput in = open(payload);
        TypedValue<?> value = read(in.readByte(), in);
        if (in.remaining() > 0) {
            value.free();
            throw new MalformedDataException(in.remaining() + " bytes follow the value");
        }
        return value;
    }

    /** As {@link #restore}, for the code of function libraries. */
    public static List<Bytes> restoreLibraries(Bytes payload) {
        List<Bytes> libraries = new ArrayList<>();
        for (RdbInput in = open(payload); in.remaining() > 0; libraries.add(Bytes.wrap(in.readString()))) {
            if (in.readByte() != Rdb.OP_FUNCTION) {
                throw new MalformedDataException("the payload holds something other than function libraries");
            }
        }
        return libraries;
    }

    private static RdbInput open(Bytes payload) {
        int length = payload.length() - VERSION_LENGTH - CHECKSUM_LENGTH;
        RdbInput in = new RdbInput(new ByteArrayInputStream(payload.array(), payload.offset(), length), length);
        in.dialect = Rdb.dialectOf(payload.get(length));
        return in;
    }

    static void write(TypedValue<?> value, int typeByte, RdbOutput out) {
        if (typeByte == Rdb.TYPE_MODULE) {
            out.writeUnsigned(ModuleValues.idOf(value).bits());
            ModuleValues.writeFields(value, out);
        } else {
            out.startValue(typeByte);
            value.save(out);
        }
    }

    TypedValue<?> read(int typeByte, RdbInput in) {
        if (typeByte == Rdb.TYPE_MODULE) {
            ModuleTypeId id = ModuleTypeId.of(in.readLength());
            return ModuleValues.read(moduleTypes.getOrDefault(id.name(), Opaque.TYPE), id, in);
        }
        DataType<?> type = redisTypes[typeByte];
        if (type == null) {
            throw switch (typeByte) {
                case Rdb.TYPE_ARRAY ->
                    new UnsupportedDataException("it is an array, a type that Mortise does not have");
                case Rdb.TYPE_OLD_MODULE ->
                    new UnsupportedDataException("it is a module's value in the form of Redis 4's release candidates");
                default -> new MalformedDataException("no loaded type reads RDB type " + typeByte);
            };
        }
        return load(type, new PlainFields(in, typeByte));
    }

    static TypedValue<?> load(DataType<?> type, PlainFields fields) {
        try {
            TypedValue<?> value = TypedValue.load(type, fields);
            if (fields instanceof TaggedFields.Reader tagged) {
                expectEnd(tagged, value);
            }
            return value;
        } catch (UncheckedIOException e) {
            throw e;
        } catch (MalformedDataException e) {
            throw e.prefixed(doesNotLoad(type));
        } catch (OutOfMemoryError e) {
            throw new UnsupportedDataException(doesNotLoad(type) + "the Java heap has no room for it");
        } catch (RuntimeException | StackOverflowError e) {
            throw new MalformedDataException(doesNotLoad(type) + e, e);
        }
    }

    private static String doesNotLoad(DataType<?> type) {
        return "a value of type '" + type + "' does not load: ";
    }

    private static void expectEnd(TaggedFields.Reader fields, TypedValue<?> value) {
        try {
            fields.end();
        } catch (RuntimeException e) {
            value.free();
            throw e;
        }
    }
}
