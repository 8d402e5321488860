package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.keyspace.ValueLedger;
import java.util.List;
import java.util.function.UnaryOperator;

/** Converts values to and from their saved forms. */
public interface ValueDumper {
    /** The payload of {@code DUMP}. */
    byte[] dump(TypedValue<?> value);

    /** Whether a payload has a known version and the right checksum. */
    boolean isIntact(Bytes payload);

    /** Loads an intact payload, or throws {@link dev.mortise.api.MalformedDataException}. */
    TypedValue<?> restore(Bytes payload);

    /** Throws Redis's error unless it {@link #isIntact}. */
    default void checkIntact(Bytes payload) {
        if (!isIntact(payload)) {
            throw new CommandException("ERR DUMP payload version or checksum are wrong");
        }
    }

    /** The payload of {@code FUNCTION DUMP}. */
    byte[] dumpLibraries(List<Bytes> codes);

    /** Returns the code in an intact payload of {@code FUNCTION DUMP}, or throws as {@link #restore} does. */
    List<Bytes> restoreLibraries(Bytes payload);

    /** Saves a module's value. */
    Opaque seal(TypedValue<?> value);

    /** Loads a module's value as a type, which need not be registered, or throws as {@link #restore} does. */
    TypedValue<?> open(DataType<?> type, Opaque saved);

    /** As {@link #seal}, and sees that the result loads. */
    default Opaque sealChecked(TypedValue<?> value) {
        Opaque saved = seal(value);
        ValueLedger.free(open(value.type(), saved));
        return saved;
    }

    /** An independent copy: by the type's hook, or else by saving and loading. */
    @SuppressWarnings("unchecked")
    default <T> T copy(DataType<T> type, T value) {
        UnaryOperator<T> copier = type.copier();
        return copier != null
                ? copier.apply(value)
                : (T) restore(Bytes.wrap(dump(new TypedValue<>(type, value)))).value();
    }
}
