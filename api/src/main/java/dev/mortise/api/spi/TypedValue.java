package dev.mortise.api.spi;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.Rewriter;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;

/**
 * A value together with its type, for the code that handles values of every type.
 *
 * @param <T> the class of the value
 */
public record TypedValue<T>(DataType<T> type, T value) {
    public static <T> TypedValue<T> load(DataType<T> type, ValueReader in) {
        return new TypedValue<>(type, type.load(in));
    }

    /** What {@code TYPE} replies. */
    public String typeName() {
        return value instanceof Opaque opaque ? opaque.typeName() : type.name();
    }

    public void save(ValueWriter out) {
        type.save(value, out);
    }

    public long memory() {
        return type.memory(value);
    }

    public boolean isEmpty() {
        return type.isEmpty(value);
    }

    public long nextPartDeadline() {
        return type.nextPartDeadline(value);
    }

    public void free() {
        type.free(value);
    }

    /** Emits the commands that rebuild the value, and returns false if the type has none for it. */
    public boolean rewrite(Bytes key, Rewriter.Commands out) {
        Rewriter<T> rewriter = type.rewriter();
        if (rewriter == null || !rewriter.canExpress(value)) {
            return false;
        }
        rewriter.rewrite(key, value, out);
        return true;
    }
}
