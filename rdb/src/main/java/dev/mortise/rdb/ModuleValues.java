package dev.mortise.rdb;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.ModuleData;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** The values and the other data of modules. Their fields are tagged, so they can be kept without knowing their type. */
public final class ModuleValues {
    private static final int BUFFER_SIZE = 256;

    // When a module's data comes.
    private static final int BEFORE_KEYS = 1;
    private static final int AFTER_KEYS = 2;

    private ModuleValues() {}

    /** Saves a value, unless it is in its saved form already. */
    public static Opaque seal(TypedValue<?> value) {
        if (value.value() instanceof Opaque opaque) {
            return opaque;
        }
        if (!Opaque.canHold(value.type())) {
            throw new UnsupportedDataException("it is saved in one of Redis's own layouts");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RdbOutput out = new RdbOutput(bytes, BUFFER_SIZE);
        writeFields(value, out);
        out.flush();
        return new Opaque(value.type().name(), value.type().version(), Bytes.wrap(bytes.toByteArray()));
    }

    /** Loads a saved value, or throws {@link MalformedDataException}. */
    public static TypedValue<?> open(DataType<?> type, Opaque saved) {
        Bytes fields = saved.fields();
        RdbInput in = new RdbInput(
                new ByteArrayInputStream(fields.array(), fields.offset(), fields.length()), fields.length());
        return read(type, new ModuleTypeId(saved.typeName(), saved.version()), in);
    }

    static ModuleTypeId idOf(TypedValue<?> value) {
        return new ModuleTypeId(
                value.typeName(),
                value.value() instanceof Opaque opaque
                        ? opaque.version()
                        : value.type().version());
    }

    static void writeFields(TypedValue<?> value, RdbOutput out) {
        if (value.value() instanceof Opaque opaque) {
            out.writeRaw(opaque.fields());
            return;
        }
        out.startValue(value.type().version());
        TaggedFields.Writer fields = new TaggedFields.Writer(out);
        value.save(fields);
        fields.end();
    }

    static TypedValue<?> read(DataType<?> type, ModuleTypeId id, RdbInput in) {
        if (type == Opaque.TYPE) {
            return readOpaque(id, in).typed();
        }
        if (id.version() > type.version()) {
            throw new UnsupportedDataException("it was saved by version " + id.version() + " of type '" + type
                    + "', and the loaded module has version " + type.version());
        }
        return ValueCodec.load(type, new TaggedFields.Reader(in, id.version()));
    }

    private static Opaque readOpaque(ModuleTypeId id, RdbInput in) {
        return new Opaque(id.name(), id.version(), in.record(() -> TaggedFields.skip(in)));
    }

    static void writeData(ModuleData data, RdbOutput out) {
        out.writeUnsigned(idOf(data.value().typed()).bits());
        new TaggedFields.Writer(out).writeUnsigned(data.afterKeys() ? AFTER_KEYS : BEFORE_KEYS);
        out.writeRaw(data.value().fields());
    }

    static ModuleData readData(RdbInput in) {
        ModuleTypeId id = ModuleTypeId.of(in.readLength());
        long when = new TaggedFields.Reader(in, id.version()).readUnsigned();
        if (when != BEFORE_KEYS && when != AFTER_KEYS) {
            throw new MalformedDataException(
                    "the data of the module '" + id.name() + "' is for neither before nor after the keys");
        }
        return new ModuleData(readOpaque(id, in), when == AFTER_KEYS);
    }
}
