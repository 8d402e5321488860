package dev.mortise.kryo;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks a class's declared types, and gives each a shape. It refuses what could not be saved, before there is any data. */
final class Derivation {
    /** A generic class may contain itself with ever new arguments. */
    private static final int MAX_DEPTH = 32;

    private final Class<?> rootType;
    private final Predicate<String> isSaved;
    private final SortedMap<String, String> kinds = new TreeMap<>();
    private final Set<Resolved> enclosing = new HashSet<>();

    /** A type with its variables filled in. */
    private record Resolved(Class<?> raw, List<Resolved> arguments) {
        static final Resolved UNKNOWN = new Resolved(Object.class, List.of());

        Resolved argument(int index) {
            return index < arguments.size() ? arguments.get(index) : UNKNOWN;
        }

        /** Resolves a type that is used inside this one's class. */
        Resolved resolve(Type type) {
            return switch (type) {
                case Class<?> array
                when array.isArray() -> new Resolved(array, List.of(resolve(array.componentType())));
                case Class<?> plain -> new Resolved(plain, List.of());
                case ParameterizedType generic ->
                    new Resolved(
                            (Class<?>) generic.getRawType(),
                            Stream.of(generic.getActualTypeArguments())
                                    .map(this::resolve)
                                    .toList());
                case GenericArrayType array -> {
                    Resolved element = resolve(array.getGenericComponentType());
                    yield new Resolved(element.raw.arrayType(), List.of(element));
                }
                case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0]);
                default ->
                    List.of(raw.getTypeParameters()).contains(type)
                            ? argument(List.of(raw.getTypeParameters()).indexOf(type))
                            : UNKNOWN;
            };
        }
    }

    /** {@code isSaved} tells by its path whether the data has a field. */
    Derivation(Class<?> rootType, Predicate<String> isSaved) {
        this.rootType = rootType;
        this.isSaved = isSaved;
    }

    Shape root() {
        return shape(Resolved.UNKNOWN.resolve(rootType), "");
    }

    /** By path. It is complete after {@link #root}. */
    SortedMap<String, String> kinds() {
        return kinds;
    }

    private Shape shape(Resolved type, String path) {
        Class<?> raw = type.raw;
        Shape scalar = Scalars.shapeOf(raw);
        if (scalar != null) {
            kinds.put(path, raw.isEnum() ? "enum" : raw.getSimpleName());
            return scalar;
        }
        if (raw.isArray() || raw == Optional.class) {
            kinds.put(path, raw.isArray() ? "array" : "Optional");
            Shape element = shape(type.argument(0), path + "[]");
            return raw.isArray() ? new ArrayShape(raw, element) : new OptionalShape(element);
        }
        if (ContainerShape.handles(raw)) {
            boolean isMap = Map.class.isAssignableFrom(raw);
            kinds.put(path, isMap ? "Map" : Set.class.isAssignableFrom(raw) ? "Set" : "List");
            return new ContainerShape(
                    raw,
                    shape(type.argument(0), path + (isMap ? "{}" : "[]")),
                    isMap ? shape(type.argument(1), path + "[]") : null);
        }
        if (!enclosing.add(type) || enclosing.size() > MAX_DEPTH) {
            throw refusal(
                    path,
                    raw.getSimpleName()
                            + " contains itself, and a long chain would overflow the stack. Keep the nodes in a List or a Map, or write the codec by hand");
        }
        Shape shape =
                Modifier.isAbstract(raw.getModifiers()) && raw.isSealed() ? choice(raw, path) : object(type, path);
        enclosing.remove(type);
        return shape;
    }

    private Shape choice(Class<?> raw, String path) {
        kinds.put(path, "sealed");
        Map<String, Shape> cases = new HashMap<>();
        for (Class<?> permitted : raw.getPermittedSubclasses()) {
            String name = permitted.getSimpleName();
            if (cases.put(name, shape(new Resolved(permitted, List.of()), path + "<" + name + ">")) != null) {
                throw refusal(path, "two of its subclasses are named " + name + ". Rename one");
            }
        }
        return new ChoiceShape(raw, cases);
    }

    private Shape object(Resolved type, String path) {
        if (Modifier.isAbstract(type.raw.getModifiers()) || type.raw == Object.class) {
            throw refusal(
                    path,
                    "a field of type " + type.raw.getSimpleName()
                            + " could hold any class. Declare a concrete or sealed type, or make it transient");
        }
        kinds.put(path, "object");
        SortedMap<String, ObjectShape.Member> members = new TreeMap<>();
        for (Resolved level = type;
                level.raw != Object.class && level.raw != Record.class;
                level = level.resolve(requireNonNull(level.raw.getGenericSuperclass()))) {
            if (level.raw.getName().startsWith("java.")) {
                throw refusal(
                        path,
                        level.raw.getName()
                                + " is not among the JDK's classes that can be saved. Use another, or make the field transient");
            }
            for (Field field : level.raw.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers())
                        && !field.isSynthetic()) {
                    String fieldPath = path + "." + field.getName();
                    if (members.put(
                                    field.getName(),
                                    new ObjectShape.Member(
                                            field,
                                            shape(level.resolve(field.getGenericType()), fieldPath),
                                            isSaved.test(fieldPath)))
                            != null) {
                        throw refusal(fieldPath, "it hides a field of a superclass. Rename one");
                    }
                }
            }
        }
        try {
            return new ObjectShape(type.raw, List.copyOf(members.values()));
        } catch (NoSuchMethodException e) {
            throw refusal(
                    path,
                    type.raw.getSimpleName()
                            + " needs a constructor without parameters, which may be private. Add one, or make it a record. A nested class must be static");
        }
    }

    private IllegalArgumentException refusal(String path, String problem) {
        return new IllegalArgumentException("Kryo cannot save " + rootType.getSimpleName() + path + ": " + problem);
    }
}
