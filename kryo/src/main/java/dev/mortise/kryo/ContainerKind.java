package dev.mortise.kryo;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A class of the JDK that a collection or a map is loaded as. Files have the codes, and the first kind that fits is taken. */
record ContainerKind(char code, Class<?> takes, Class<?> makes, Factory factory) {
    @FunctionalInterface
    interface Factory {
        Object create(Class<?> keyType, @Nullable Comparator<Object> order);
    }

    @SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"})
    static final List<ContainerKind> ALL = List.of(
            new ContainerKind('E', EnumMap.class, EnumMap.class, (key, order) -> new EnumMap(key)),
            new ContainerKind('T', SortedMap.class, TreeMap.class, (key, order) -> new TreeMap<>(order)),
            new ContainerKind(
                    'C', ConcurrentHashMap.class, ConcurrentHashMap.class, (key, order) -> new ConcurrentHashMap<>()),
            new ContainerKind('L', LinkedHashMap.class, LinkedHashMap.class, (key, order) -> new LinkedHashMap<>()),
            new ContainerKind('H', HashMap.class, HashMap.class, (key, order) -> new HashMap<>()),
            new ContainerKind('M', Map.class, LinkedHashMap.class, (key, order) -> new LinkedHashMap<>()),
            new ContainerKind('e', EnumSet.class, EnumSet.class, (key, order) -> EnumSet.noneOf((Class) key)),
            new ContainerKind('t', SortedSet.class, TreeSet.class, (key, order) -> new TreeSet<>(order)),
            new ContainerKind('l', LinkedHashSet.class, LinkedHashSet.class, (key, order) -> new LinkedHashSet<>()),
            new ContainerKind('h', HashSet.class, HashSet.class, (key, order) -> new HashSet<>()),
            new ContainerKind('s', Set.class, LinkedHashSet.class, (key, order) -> new LinkedHashSet<>()),
            new ContainerKind('k', LinkedList.class, LinkedList.class, (key, order) -> new LinkedList<>()),
            new ContainerKind(
                    'p', PriorityQueue.class, PriorityQueue.class, (key, order) -> new PriorityQueue<>(order)),
            new ContainerKind('q', Queue.class, ArrayDeque.class, (key, order) -> new ArrayDeque<>()),
            new ContainerKind('a', Collection.class, ArrayList.class, (key, order) -> new ArrayList<>()));

    static @Nullable Comparator<?> orderOf(@Nullable Object container) {
        return switch (container) {
            case SortedMap<?, ?> map -> map.comparator();
            case SortedSet<?> set -> set.comparator();
            case PriorityQueue<?> queue -> queue.comparator();
            case null, default -> null;
        };
    }

    /** Whether its order follows from hashes, and so may differ between equal values. */
    static boolean isUnordered(Object container) {
        Class<?> type = container.getClass();
        return type == HashMap.class
                || type == HashSet.class
                || type == ConcurrentHashMap.class
                || (type.getName().startsWith("java.util.ImmutableCollections") && !(container instanceof List));
    }

    static boolean isUnmodifiable(Object container) {
        return container
                .getClass()
                .getName()
                .matches("java\\.util\\.(ImmutableCollections\\$|Collections\\$(Unmodifiable|Empty|Singleton)).*");
    }

    static Object unmodifiable(Object container) {
        return switch (container) {
            case TreeMap<?, ?> map -> Collections.unmodifiableNavigableMap(map);
            case SequencedMap<?, ?> map -> Collections.unmodifiableSequencedMap(map);
            case TreeSet<?> set -> Collections.unmodifiableNavigableSet(set);
            case SequencedSet<?> set -> Collections.unmodifiableSequencedSet(set);
            case List<?> list -> Collections.unmodifiableList(list);
            default -> container;
        };
    }
}
