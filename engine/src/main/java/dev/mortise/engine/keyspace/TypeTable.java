package dev.mortise.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.DataType;
import dev.mortise.api.Encoding;
import dev.mortise.api.spi.TypedValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each registered type the tag that records carry, and converts between values and their stored form. */
public final class TypeTable {
    private static final int MAX_TYPES = 255;

    /** Indexed by tag less one. It is replaced, never changed, and only while no other thread loads or saves. */
    private @Nullable DataType<?>[] types = {};

    /** Gives a tag to each type of a set that has none, or throws {@link IllegalArgumentException} if the set has conflicts. */
    public void addAll(List<DataType<?>> set) {
        List<@Nullable DataType<?>> next = new ArrayList<>(Arrays.asList(types));
        for (int i = 0; i < set.size(); i++) {
            DataType<?> type = set.get(i);
            set.subList(0, i).forEach(other -> checkCompatible(type, other));
            if (!next.contains(type)) {
                if (!next.contains(null)) {
                    next.add(null);
                }
                next.set(next.indexOf(null), type);
            }
            if (next.size() > MAX_TYPES) {
                throw new IllegalArgumentException("type '" + type + "' is one more than the limit of " + MAX_TYPES);
            }
        }
        types = next.toArray(new DataType<?>[0]);
    }

    private static void checkCompatible(DataType<?> type, DataType<?> other) {
        if (other.name().equals(type.name())) {
            throw new IllegalArgumentException("type '" + type + "' is already registered");
        }
        if (!Collections.disjoint(other.typeBytes(), type.typeBytes())) {
            throw new IllegalArgumentException("types '" + type + "' and '" + other + "' claim the same RDB type");
        }
    }

    /** Frees the tags of all other types. */
    public void retainAll(List<DataType<?>> set) {
        types = Arrays.stream(types)
                .map(type -> type != null && set.contains(type) ? type : null)
                .toArray(DataType<?>[]::new);
    }

    public List<DataType<?>> all() {
        return Arrays.stream(types).filter(Objects::nonNull).toList();
    }

    public DataType<?> typeOf(RedisObject object) {
        return withTag(object.typeTag());
    }

    DataType<?> withTag(int tag) {
        return requireNonNull(types[tag - 1]);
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
