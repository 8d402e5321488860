package dev.mortise.engine.keyspace;

import dev.mortise.api.spi.TypedValue;

/** A value that is kept as a Java object, with a count of the keys and snapshots that have it. */
public final class SharedValue {
    private final TypedValue<?> typed;

    /** That of {@link #typed}, one load nearer. */
    final Object value;

    final int typeTag;
    int references;
    int keyReferences;
    long memory;
    boolean freed;

    SharedValue(TypedValue<?> typed, int typeTag) {
        this.typeTag = typeTag;
        this.typed = typed;
        this.value = typed.value();
    }

    public TypedValue<?> typed() {
        return typed;
    }

    public int references() {
        return references;
    }
}
