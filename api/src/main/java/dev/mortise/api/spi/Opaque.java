package dev.mortise.api.spi;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;

/**
 * A module's value in its saved form. A key holds one while its type is not loaded.
 *
 * @param fields the tagged fields of the RDB format, with the tag that ends them
 */
public record Opaque(String typeName, int version, Bytes fields) {
    /** Stands in for every type that is not loaded. The format's writer and reader know it, so its own codec never runs. */
    public static final DataType<Opaque> TYPE = DataType.<Opaque>of("-opaque--", Opaque::unsupported)
            .memory(value -> 120L + value.fields.length())
            .copy(value -> value)
            .codec(0, (value, out) -> unsupported(), in -> unsupported());

    private static Opaque unsupported() {
        throw new UnsupportedOperationException();
    }

    /** Whether a type is saved as a module's, and not in one of Redis's own layouts. */
    public static boolean canHold(DataType<?> type) {
        return type.typeBytes().isEmpty() && type != TYPE;
    }

    public TypedValue<Opaque> typed() {
        return new TypedValue<>(TYPE, this);
    }
}
