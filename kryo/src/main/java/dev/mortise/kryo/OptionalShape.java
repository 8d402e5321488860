package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import java.util.Optional;

/** An {@link Optional}. */
final class OptionalShape extends Shape {
    private final Shape content;

    OptionalShape(Shape content) {
        super(Optional.class);
        this.content = content;
    }

    @Override
    public void write(Kryo kryo, Output out, Object value) {
        content.writeValue(kryo, out, ((Optional<?>) value).orElse(null));
    }

    @Override
    Object read(Kryo kryo, Source in) {
        return Optional.ofNullable(content.readValue(kryo, in));
    }

    @Override
    Object absent() {
        return Optional.empty();
    }
}
