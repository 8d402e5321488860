package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import dev.mortise.api.MalformedDataException;
import java.util.Map;

/** A sealed type. Its subclasses are known by their simple names. */
final class ChoiceShape extends Shape {
    private final Map<String, Shape> cases;

    ChoiceShape(Class<?> type, Map<String, Shape> cases) {
        super(type);
        this.cases = cases;
    }

    @Override
    public void write(Kryo kryo, Output out, Object value) {
        Map.Entry<String, Shape> chosen = cases.entrySet().stream()
                .filter(entry -> entry.getValue().declared.isInstance(value))
                .min(Map.Entry.comparingByKey())
                .orElseThrow();
        out.writeString(chosen.getKey());
        chosen.getValue().write(kryo, out, value);
    }

    @Override
    Object read(Kryo kryo, Source in) {
        Shape chosen = cases.get(in.readString());
        if (chosen == null) {
            throw new MalformedDataException(
                    "it names a subclass that " + declared.getSimpleName() + " does not permit");
        }
        return chosen.read(kryo, in);
    }
}
