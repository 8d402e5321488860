package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import dev.mortise.api.MalformedDataException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record, or a class with a constructor without parameters. Its fields go in the order of their names. */
final class ObjectShape extends Shape {
    record Member(Field field, Shape shape, boolean isSaved) {}

    private final List<Member> members;
    private final Constructor<?> constructor;

    /** For a record, each member's place among the components. */
    private final int[] places;

    ObjectShape(Class<?> type, List<Member> members) throws NoSuchMethodException {
        super(type);
        this.members = members;
        List<RecordComponent> components = type.isRecord() ? List.of(type.getRecordComponents()) : List.of();
        constructor = type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        List<String> names = components.stream().map(RecordComponent::getName).toList();
        places = members.stream()
                .mapToInt(member -> names.indexOf(member.field.getName()))
                .toArray();
        constructor.setAccessible(true);
        members.forEach(member -> member.field.setAccessible(true));
    }

    @Override
    public void write(Kryo kryo, Output out, Object value) {
        if (value.getClass() != declared) {
            throw new IllegalArgumentException("a field of type " + declared.getSimpleName() + " holds a "
                    + value.getClass().getName()
                    + ", whose own fields would be lost. Make the field's type abstract and sealed");
        }
        try {
            for (Member member : members) {
                member.shape.writeValue(kryo, out, member.field.get(value));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    Object read(Kryo kryo, Source in) {
        try {
            return declared.isRecord() ? readRecord(kryo, in) : readFields(kryo, in);
        } catch (ReflectiveOperationException e) {
            throw new MalformedDataException(
                    "cannot make a " + declared.getSimpleName() + ": " + Objects.requireNonNullElse(e.getCause(), e),
                    e);
        }
    }

    private Object readRecord(Kryo kryo, Source in) throws ReflectiveOperationException {
        @Nullable Object[] components = new Object[places.length];
        for (int i = 0; i < places.length; i++) {
            Member member = members.get(i);
            in.initial = null;
            components[places[i]] = member.isSaved ? member.shape.readValue(kryo, in) : member.shape.absent();
        }
        return constructor.newInstance(components);
    }

    private Object readFields(Kryo kryo, Source in) throws ReflectiveOperationException {
        Object value = constructor.newInstance();
        for (Member member : members) {
            if (member.isSaved) {
                in.initial = member.field.get(value);
                member.field.set(value, member.shape.readValue(kryo, in));
            }
        }
        return value;
    }
}
