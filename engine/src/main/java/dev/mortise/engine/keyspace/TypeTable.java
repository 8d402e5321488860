package dev.mortise.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.DataType;
import dev.mortise.api.Encoding;
import dev.mortise.api.spi.TypedValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Gives each registered type the tag that records carry, and converts between values and their stored form. */
public final class TypeTable {
    private static final int MAX_TYPES = 255;

    /** Indexed by tag less one. */
    private DataType<?>[] types = {};

    public void add(DataType<?> type) {
        for (DataType<?> other : types) {
            if (other.name().equals(type.name())) {
                throw new IllegalArgumentException("type '" + type + "' is already registered");
            }
            if (!Collections.disjoint(other.typeBytes(), type.typeBytes())) {
                throw new IllegalArgumentException("types '" + type + "' and '" + other + "' claim the same RDB type");
            }
        }
        if (types.length == MAX_TYPES) {
            throw new IllegalArgumentException("type '" + type + "' is one more than the limit of " + MAX_TYPES);
        }
        types = Arrays.copyOf(types, types.length + 1);
        types[types.length - 1] = type;
    }

    public List<DataType<?>> all() {
        return List.of(types);
    }

    public DataType<?> typeOf(RedisObject object) {
        return types[object.typeTag() - 1];
    }

    public int tagOf(DataType<?> type) {
        for (int i = 0; i < types.length; i++) {
            if (types[i] == type) {
                return i + 1;
            }
        }
        throw new IllegalStateException("type '" + type + "' is not registered; pass it to Registry.type");
    }

    /** Unpacks a record's inline value. */
    static <T> T unpack(DataType<T> type, RedisObject object, boolean detached) {
        Encoding.Inline<T> inline =
                requireNonNull(type.encodings().get(object.encodingTag()).inline());
        return inline.unpack().apply(detached ? object.payload().copy() : object.payload());
    }

    static <T> TypedValue<T> unpackTyped(DataType<T> type, RedisObject object) {
        return new TypedValue<>(type, unpack(type, object, false));
    }
}
