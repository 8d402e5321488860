package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import org.jspecify.annotations.Nullable;

/** Saves and loads what one declared type can hold. Kryo keeps track of nulls and of shared objects. */
abstract class Shape extends Serializer<Object> {
    final Class<?> declared;

    Shape(Class<?> declared) {
        this.declared = declared;
    }

    abstract Object read(Kryo kryo, Source in);

    @Override
    public final Object read(Kryo kryo, Input in, Class<?> type) {
        return read(kryo, (Source) in);
    }

    void writeValue(Kryo kryo, Output out, @Nullable Object value) {
        kryo.writeObjectOrNull(out, value, this);
    }

    @Nullable
    Object readValue(Kryo kryo, Source in) {
        return declared.cast(kryo.readObjectOrNull(in, declared, this));
    }

    /** The value of a record's component that old data lacks. */
    @Nullable
    Object absent() {
        return null;
    }
}
