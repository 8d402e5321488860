package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;

/** An array of anything but bytes. */
final class ArrayShape extends Shape {
    private final Shape element;

    ArrayShape(Class<?> type, Shape element) {
        super(type);
        this.element = element;
    }

    @Override
    public void write(Kryo kryo, Output out, Object array) {
        int length = Array.getLength(array);
        out.writeVarInt(length, true);
        for (int i = 0; i < length; i++) {
            element.writeValue(kryo, out, Array.get(array, i));
        }
    }

    @Override
    Object read(Kryo kryo, Source in) {
        int length = in.readCount();
        Object array = Array.newInstance(declared.componentType(), length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, element.readValue(kryo, in));
        }
        return array;
    }

    @Override
    Object absent() {
        return Array.newInstance(declared.componentType(), 0);
    }
}
