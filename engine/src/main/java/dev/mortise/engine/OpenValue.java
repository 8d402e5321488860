package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.Keys;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.SharedValue;
import org.jspecify.annotations.Nullable;

/**
 * A value that a handler has got for writing, and that is stored when the handler ends.
 *
 * @param <T> the class of the value
 */
final class OpenValue<T> {
    final Bytes key;
    final int hash;
    final DataType<T> type;
    final T value;

    /** Null if the value is new or was unpacked: then the keyspace has not seen any change to it yet. */
    final @Nullable SharedValue shared;

    /** Null if the key is new. It stays valid, as any other change to the key closes this value. */
    final @Nullable RedisObject record;

    long deadline;

    OpenValue(
            Bytes key,
            int hash,
            DataType<T> type,
            T value,
            @Nullable SharedValue shared,
            @Nullable RedisObject record) {
        this.key = key;
        this.hash = hash;
        this.type = type;
        this.value = value;
        this.shared = shared;
        this.record = record;
        this.deadline = record == null ? Keys.NO_DEADLINE : record.deadline();
    }

    @SuppressWarnings("unchecked")
    <U> @Nullable U valueIf(DataType<U> wanted) {
        return type.equals(wanted) ? (U) value : null;
    }

    <U> U valueAs(DataType<U> wanted) {
        U found = valueIf(wanted);
        if (found == null) {
            throw CommandException.wrongType();
        }
        return found;
    }
}
