package dev.mortise.engine.keyspace;

import dev.mortise.api.spi.TypedValue;

/** A value that is kept as a Java object, with a count of the keys and snapshots that have it. */
public final class SharedValue {
    private final TypedValue<?> value;
    final int typeTag;
    int references;
    int keyReferences;
    long memory;
    boolean freed;

    SharedValue(TypedValue<?> value, int typeTag) {
        this.typeTag = typeTag;
        this.value = value;
    }

    public TypedValue<?> typed() {
        return value;
    }

    public int references() {
        return references;
    }
}
