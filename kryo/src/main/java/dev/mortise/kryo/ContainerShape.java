package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import dev.mortise.api.MalformedDataException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One of the JDK's collections or maps. It keeps its class where that is a usual one, its order, and whether it can be changed. */
final class ContainerShape extends Shape {
    private static final int UNMODIFIABLE = 1;
    private static final int HAS_COMPARATOR = 2;

    private final Shape keys;

    /** Null for a collection. */
    private final @Nullable Shape values;

    private final List<ContainerKind> kinds;

    ContainerShape(Class<?> type, Shape keys, @Nullable Shape values) {
        super(type);
        this.keys = keys;
        this.values = values;
        this.kinds = kindsFor(type);
    }

    static boolean handles(Class<?> type) {
        return (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type))
                && !kindsFor(type).isEmpty();
    }

    private static List<ContainerKind> kindsFor(Class<?> type) {
        return ContainerKind.ALL.stream()
                .filter(kind -> type.isAssignableFrom(kind.makes()))
                .toList();
    }

    @Override
    public void write(Kryo kryo, Output out, Object container) {
        if (container instanceof IdentityHashMap || container instanceof WeakHashMap) {
            throw new IllegalArgumentException(
                    "a " + container.getClass().getSimpleName() + " would not come back the same. Use another map");
        }
        ContainerKind kind = kinds.stream()
                .filter(candidate -> candidate.takes().isInstance(container))
                .findFirst()
                .orElse(kinds.getLast());
        out.writeByte(kind.code());
        out.writeByte((ContainerKind.isUnmodifiable(container) ? UNMODIFIABLE : 0)
                | (ContainerKind.orderOf(container) == null ? 0 : HAS_COMPARATOR));
        // Entries, since a lookup would change a map that is in the order of access.
        List<Object> items =
                new ArrayList<>(container instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) container);
        if (ContainerKind.isUnordered(container) && Comparable.class.isAssignableFrom(keys.declared)) {
            items.sort(Comparator.comparing(this::keyOf, Comparator.nullsFirst(ContainerShape::compare)));
        }
        out.writeVarInt(items.size(), true);
        for (Object item : items) {
            keys.writeValue(kryo, out, keyOf(item));
            if (values != null) {
                values.writeValue(kryo, out, ((Map.Entry<?, ?>) item).getValue());
            }
        }
    }

    private Object keyOf(Object item) {
        return values == null ? item : ((Map.Entry<?, ?>) item).getKey();
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object first, Object second) {
        return ((Comparable<Object>) first).compareTo(second);
    }

    @Override
    @SuppressWarnings("unchecked")
    Object read(Kryo kryo, Source in) {
        byte code = in.readByte();
        int flags = in.readByte();
        Comparator<Object> order =
                (flags & HAS_COMPARATOR) == 0 ? null : (Comparator<Object>) ContainerKind.orderOf(in.initial);
        if ((flags & HAS_COMPARATOR) != 0 && order == null) {
            throw new MalformedDataException(
                    "a " + declared.getSimpleName()
                            + " has a comparator, which cannot be saved. Keep it in a field of a class whose initializer has that comparator");
        }
        ContainerKind kind = kinds.stream()
                .filter(candidate -> candidate.code() == code)
                .findFirst()
                .orElse(kinds.getLast());
        Object container;
        // Only the constructor knows whether such a map is in the order of access, and what it evicts.
        if (kind.takes() == LinkedHashMap.class
                && in.initial instanceof LinkedHashMap<?, ?> made
                && in.refilled.add(made)) {
            made.clear();
            container = made;
        } else {
            container = kind.factory().create(keys.declared, order);
        }
        for (int left = in.readCount(); left > 0; left--) {
            in.initial = null;
            Object key = keys.readValue(kryo, in);
            checkOrder(container, key, order);
            if (values == null) {
                ((Collection<@Nullable Object>) container).add(key);
            } else {
                ((Map<@Nullable Object, @Nullable Object>) container).put(key, values.readValue(kryo, in));
            }
        }
        Object view = (flags & UNMODIFIABLE) == 0 ? container : ContainerKind.unmodifiable(container);
        return declared.isInstance(view) ? view : container;
    }

    private static void checkOrder(Object container, @Nullable Object next, @Nullable Comparator<Object> order) {
        Object keys = container instanceof TreeMap<?, ?> map ? map.navigableKeySet() : container;
        if (order != null
                && keys instanceof SortedSet<?> sorted
                && !sorted.isEmpty()
                && order.compare(sorted.last(), next) >= 0) {
            throw new MalformedDataException(
                    "a sorted collection had another comparator than its field's initializer has");
        }
    }

    @Override
    Object absent() {
        return kinds.getLast().factory().create(keys.declared, null);
    }
}
