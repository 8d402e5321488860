package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.ExpiringParts;
import dev.mortise.api.Keys;
import dev.mortise.api.spi.Opaque;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.SharedValue;
import dev.mortise.engine.keyspace.Usage;
import dev.mortise.engine.keyspace.ValueLedger;
import dev.mortise.engine.pubsub.KeyspaceEvents;
import org.jspecify.annotations.Nullable;

/** Removes expired keys and parts of values, and logs that ahead of any command that is running. */
final class Expirer {
    private final Engine engine;

    Expirer(Engine engine) {
        this.engine = engine;
    }

    void remove(int number, RedisObject object, int hash, char eventClass, String event) {
        Bytes key = object.key().copy();
        engine.journal().recordExpiry(number, "DEL", key);
        engine.keyspace().database(number).remove(object, hash);
        changed(eventClass, event, number, key);
    }

    /** Returns the key's record as it is once all that is due has gone, or null. */
    @Nullable
    RedisObject settle(int number, RedisObject object, int hash, long now) {
        Database database = engine.keyspace().database(number);

        if (object.isExpired(now)) {
            remove(number, object, hash, KeyspaceEvents.EXPIRED, "expired");
            engine.statistics().expiredKeys++;
            return null;
        }
        return hasExpiredParts(database, object, now)
                ? expireParts(engine.keyspace().types().typeOf(object), number, object, hash, now)
                : object;
    }

    boolean hasExpiredParts(Database database, RedisObject object, long now) {
        long deadline = database.nextPartDeadline(object);
        return deadline != Keys.NO_DEADLINE && deadline < now;
    }

    /** Whether {@link #settle} would leave nothing. This changes nothing, and so serves a replica. */
    boolean isGone(Database database, RedisObject object, long now) {
        return object.isExpired(now)
                || (hasExpiredParts(database, object, now)
                        && losesAllParts(
                                database, object, engine.keyspace().types().typeOf(object), now));
    }

    private <T> boolean losesAllParts(Database database, RedisObject object, DataType<T> type, long now) {
        TypedValue<T> rest = new TypedValue<>(type, withoutExpiredParts(database, object, type, now));
        boolean isEmpty = rest.isEmpty();
        ValueLedger.free(rest);
        return isEmpty;
    }

    /** Returns a copy, which the caller must free. */
    <T> T withoutExpiredParts(Database database, RedisObject object, DataType<T> type, long now) {
        T stored = database.value(object, type, true);
        T copy = object.isInline() ? stored : engine.dumper().copy(type, stored);
        requireNonNull(type.expiringParts()).expire(object.key(), copy, now, words -> {});
        return copy;
    }

    private <T> @Nullable RedisObject expireParts(
            DataType<T> type, int number, RedisObject object, int hash, long now) {
        Database database = engine.keyspace().database(number);
        ExpiringParts<T> parts = requireNonNull(type.expiringParts());
        Bytes key = object.key().copy();
        database.beforeChange(object);
        SharedValue shared = database.shared(object);
        boolean copies = shared != null && shared.references() > 1;
        T stored = database.value(object, type, true);
        T value = copies ? engine.dumper().copy(type, stored) : stored;
        boolean byResult = engine.journal().isWithholding() && Opaque.canHold(type);
        parts.expire(
                key,
                value,
                now,
                byResult ? words -> {} : words -> engine.journal().recordExpiry(number, words));
        if (!parts.event().isEmpty()) {
            changed(type.eventClass(), parts.event(), number, key);
        }
        if (type.isEmpty(value)) {
            database.remove(object, hash);
            engine.keyspaceEvents().publish(KeyspaceEvents.GENERIC, "del", number, key);
        } else {
            database.store(
                    object,
                    key,
                    hash,
                    engine.keyspace().encode(type, value, copies ? null : shared),
                    object.deadline(),
                    Usage.NO_USE);
        }
        if (byResult) {
            engine.journal().recordValue(number, key);
        }
        return database.find(key, hash);
    }

    private void changed(char eventClass, String event, int number, Bytes key) {
        if (engine.keyChanges().hasListeners()) {
            engine.keyChanges().changed(new DatabaseKey(number, key), null);
        }
        engine.keyspaceEvents().publish(eventClass, event, number, key);
    }
}
