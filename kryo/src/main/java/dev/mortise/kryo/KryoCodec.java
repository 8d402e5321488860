package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import dev.mortise.api.Bytes;
import dev.mortise.api.Codec;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Saves and loads a plain class or record, so that a type needs no code for that.
 *
 * <pre>{@code
 * static final DataType<Cart> TYPE = DataType.of("cart-kryo", Cart::new)
 *         .memory(cart -> 100 + 80L * cart.items.size())
 *         .codec(KryoCodec.of(OldCart.class).migrateTo(Cart.class, Cart::new));
 * }</pre>
 *
 * <p>Each value is saved with the names and types of its fields. So the order of fields and the names of classes may change, and old
 * data loads after a field is added. Any other change is refused by name, until {@link #migrateTo} declares it.
 *
 * <p>The declared types of the fields decide all that is ever instantiated. Static and transient fields are left out.
 *
 * @param <T> the class of the values
 */
public final class KryoCodec<T> implements Codec<T> {
    private final Class<T> type;
    private final int version;
    private final @Nullable Function<ValueReader, T> olderLoader;
    private final Schema schema;
    private final Queue<Kryo> idle = new ConcurrentLinkedQueue<>();

    /** For the values that were saved before a field was added. They mostly come in runs. */
    private volatile Schema lastLoaded;

    private KryoCodec(Class<T> type, int version, @Nullable Function<ValueReader, T> olderLoader) {
        this.type = type;
        this.version = version;
        this.olderLoader = olderLoader;
        this.schema = Schema.of(type);
        this.lastLoaded = schema;
    }

    /**
     * Derives version 0 of a codec.
     *
     * @throws IllegalArgumentException with the field that cannot be saved, and the remedy
     */
    public static <T> KryoCodec<T> of(Class<T> type) {
        return new KryoCodec<>(type, 0, null);
    }

    /**
     * Derives the next version, which saves another class. This one's class stays in the code under any name, to load the old data.
     *
     * @param migration must give the same result each time, since a restart may run it on the same data again
     */
    public <N> KryoCodec<N> migrateTo(Class<N> next, Function<T, N> migration) {
        return new KryoCodec<>(next, version + 1, in -> migration.apply(load(in)));
    }

    @Override
    public int version() {
        return version;
    }

    @Override
    public void save(T value, ValueWriter out) {
        Output bytes = new Output(256, -1);
        Kryo kryo = borrow();
        schema.root().writeValue(kryo, bytes, value);
        idle.add(kryo);
        out.writeBytes(schema.text());
        out.writeBytes(Bytes.wrap(bytes.getBuffer(), 0, bytes.position()));
    }

    @Override
    public T load(ValueReader in) {
        if (olderLoader != null && in.version() < version) {
            return olderLoader.apply(in);
        }
        Bytes savedSchema = Bytes.wrap(in.readBytes());
        Schema plan = lastLoaded;
        if (!plan.text().equals(savedSchema)) {
            plan = schema.narrowedTo(savedSchema);
            lastLoaded = plan;
        }
        Source bytes = new Source(in.readBytes());
        Kryo kryo = borrow();
        Object value = plan.root().readValue(kryo, bytes);
        idle.add(kryo);
        if (value == null || !bytes.end()) {
            throw new MalformedDataException("the data is not exactly one " + type.getSimpleName());
        }
        return type.cast(value);
    }

    /** One that has failed is not given back. */
    private Kryo borrow() {
        Kryo kryo = idle.poll();
        return kryo != null
                ? kryo
                : new Kryo(new MapReferenceResolver() {
                    @Override
                    @SuppressWarnings("rawtypes")
                    public boolean useReferences(Class type) {
                        return true; // Each shape knows whether its values have an identity.
                    }
                });
    }
}
