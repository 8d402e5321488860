package dev.mortise.engine;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.DataType;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Keys;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.access.Selector;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.keyspace.Contents;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.keyspace.SharedValue;
import dev.mortise.engine.pubsub.KeyspaceEvents;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The running command's view of the keyspace. It hides and deletes expired keys, checks types, copies a shared value
 * before a write, and notes what changed.
 */
public final class KeyAccess implements Keys {
    private static final Logger LOG = LoggerFactory.getLogger(KeyAccess.class);

    private final Engine engine;
    private final Keyspace keyspace;
    private final Session session;
    private final Effects effects;
    private final CallEvents events;

    /** Nothing expires during a replay: the log says when each key did. */
    private final boolean replaying;

    private final OpenValues open = new OpenValues();
    private final Temporaries temporaries = new Temporaries();
    private final LentValues lent = new LentValues();
    private final RecordFinder records;

    /** That of the handler which has invoked this command. */
    private @Nullable KeyAccess outer;

    private @Nullable KeyGuard guard;

    private boolean writable;

    final CommandTime time;

    KeyAccess(
            Engine engine,
            Session session,
            BatchKeys batchKeys,
            Effects effects,
            CallEvents events,
            boolean replaying) {
        this.events = events;
        this.engine = engine;
        this.keyspace = engine.keyspace();
        this.session = session;
        this.records = new RecordFinder(batchKeys);
        this.effects = effects;
        this.replaying = replaying;
        this.time = new CommandTime(engine);
    }

    void forgetRequest() {
        records.readKeysFrom(Bytes.EMPTY.array());
        lent.clear();
    }

    void start(boolean mayWrite, Request request) {
        records.readKeysFrom(request.array());
        writable = mayWrite;
        time.startCommand();
        lent.clear();
    }

    void nestIn(KeyAccess invoker) {
        outer = invoker;
        time.freeze(invoker.now());
    }

    int depth() {
        return outer == null ? 0 : outer.depth() + 1;
    }

    boolean isWritable() {
        return writable;
    }

    boolean hasOpenValues() {
        return !open.isEmpty() || (outer != null && outer.hasOpenValues());
    }

    @Nullable
    KeyAccess outer() {
        return outer;
    }

    boolean hasOpen(int number, Bytes key) {
        return number == session.database() && open.get(key) != null;
    }

    void guardBy(@Nullable Selector permissions, Command command, Request request) {
        if (permissions != null || outer != null) {
            guard = new KeyGuard(session, outer, permissions, command, request);
        } else if (guard != null) {
            guard = null;
        }
    }

    private void check(Bytes key, KeyUse use) {
        if (guard != null) {
            guard.check(session.database(), key, use);
        }
    }

    /** Notes a use of a key, unless the client has asked not to. */
    public void touch(RedisObject object) {
        if (!session.profile().leavesKeysUntouched) {
            keyspace.usage().touch(object, time.recent());
        }
    }

    /** The time that this command sees. Unlike {@link Call#now}, it does not affect how the command is logged. */
    public long now() {
        return time.now();
    }

    @Override
    public <T> @Nullable T read(Bytes key, DataType<T> type) {
        return read(key, type, true);
    }

    @Override
    public <T> T readOrNew(Bytes key, DataType<T> type) {
        T value = read(key, type);
        return value == null ? newTemporary(type) : value;
    }

    @Override
    public <T> @Nullable T readIfType(Bytes key, DataType<T> type) {
        return read(key, type, false);
    }

    private <T> @Nullable T read(Bytes key, DataType<T> type, boolean strict) {
        check(key, KeyUse.READ);
        OpenValue<?> opened = open.get(key);
        if (opened != null) {
            return strict ? opened.valueAs(type) : opened.valueIf(type);
        }
        RedisObject object = lookUp(key);
        if (object == null || (!strict && !database().hasType(object, type))) {
            return null;
        }
        database().checkType(object, type);
        return use(object, type);
    }

    @Override
    public <C> @Nullable C readIfCapable(Bytes key, Class<C> capability) {
        check(key, KeyUse.READ);
        OpenValue<?> opened = open.get(key);
        RedisObject object = opened == null ? lookUp(key) : null;
        if (writable
                && object != null
                && keyspace.types().typeOf(object).typeBytes().isEmpty()) {
            effects.markResultOnly(); // A replay may lack that module, or have another version of it.
        }
        Object value = opened != null
                ? opened.value
                : object == null ? null : use(object, keyspace.types().typeOf(object));
        return capability.isInstance(value) ? capability.cast(value) : null;
    }

    private <T> T use(RedisObject object, DataType<T> type) {
        touch(object);
        if (writable && !object.isInline()) {
            lent.add(requireNonNull(database().shared(object)));
        }
        if (!writable
                && !replaying
                && object.hasPartDeadlines()
                && engine.expirer().hasExpiredParts(database(), object, now())) {
            return temporaries.add(type, engine.expirer().withoutExpiredParts(database(), object, type, now()));
        }
        // Only a write can change a page before the handler returns.
        return database().value(object, type, writable);
    }

    private @Nullable RedisObject lookUp(Bytes key) {
        RedisObject object = find(key);
        if (!writable && object == null) {
            engine.statistics().keyspaceMisses++;
            engine.keyspaceEvents().publish(KeyspaceEvents.MISS, "keymiss", session.database(), key);
        } else if (!writable) {
            engine.statistics().keyspaceHits++;
        }
        return object;
    }

    @Override
    public <T> @Nullable T write(Bytes key, DataType<T> type) {
        return open(key, type, false);
    }

    @Override
    public <T> T writeOrCreate(Bytes key, DataType<T> type) {
        return requireNonNull(open(key, type, true));
    }

    @Override
    public boolean tryUpgrade() {
        try {
            if (!writable && (guard != null || engine.holds().pausesWrites())) {
                return false;
            }
            if (!writable && !replaying) {
                engine.journal().checkWritable();
                keyspace.ledger().checkRoom();
            }
            writable = true;
            return true;
        } catch (CommandException refusal) {
            return false;
        }
    }

    @Override
    public void leaveUnchanged(Bytes key) {
        open.remove(key);
    }

    /** The object at a key, expired or not, if it has this type and takes this many bytes. This is not a use of the key. */
    <T> @Nullable T peekObject(Bytes key, DataType<T> type, long minMemory) {
        RedisObject object = records.find(database(), key, records.hash(key));
        return object == null || !database().hasType(object, type) || database().memoryOf(object) < minMemory
                ? null
                : database().value(object, type, false);
    }

    private <T> @Nullable T open(Bytes key, DataType<T> type, boolean create) {
        checkWritable();
        check(key, KeyUse.WRITE);
        OpenValue<?> opened = open.get(key);
        if (opened != null) {
            return opened.valueAs(type);
        }
        int hash = records.hash(key);
        RedisObject object = find(key, hash);
        if (object == null && !create) {
            return null;
        }
        OpenValue<T> value = object == null
                ? new OpenValue<>(key, hash, type, newTemporary(type), null, null)
                : openExisting(key, hash, type, object);
        open.add(value);
        return value.value;
    }

    private <T> OpenValue<T> openExisting(Bytes key, int hash, DataType<T> type, RedisObject object) {
        database().checkType(object, type);
        touch(object);
        Database database = database();
        T value = database.value(object, type, true);
        SharedValue shared = database.shared(object);
        if (shared != null) {
            database.beforeChange(object);
            if (shared.references() > 1) {
                return new OpenValue<>(
                        key, hash, type, temporaries.add(type, engine.dumper().copy(type, value)), null, object);
            }
            lent.add(shared);
        }
        return new OpenValue<>(key, hash, type, value, shared, object);
    }

    @Override
    public <T> void put(Bytes key, DataType<T> type, T value, long deadline) {
        checkWritable();
        requireNonNull(value, "a key's value cannot be null");
        if (type.isEmpty(value) || (deadline != NO_DEADLINE && isReached(deadline))) {
            delete(key);
            return;
        }
        Contents contents = encode(type, value, lent.holderOf(value));
        open.remove(key);
        long oldDeadline = put(session.database(), key, contents, deadline < NO_DEADLINE ? 0 : deadline);
        events.written(type, session.database(), key);
        if (deadline != NO_DEADLINE && deadline != oldDeadline) {
            events.generic("expire", session.database(), key);
        }
    }

    private <T> Contents encode(DataType<T> type, T value, @Nullable SharedValue holder) {
        Contents contents = keyspace.encode(type, value, holder);
        if (contents.shared() != null) {
            temporaries.keep(value);
        }
        return contents;
    }

    <T> T newTemporary(DataType<T> type) {
        return temporaries.add(type, type.create());
    }

    void freeTemporaries() {
        temporaries.freeAll();
    }

    /** Stores contents in any database, and returns the deadline that the key had. It must not be open. */
    public long put(int number, Bytes key, Contents contents, long deadline) {
        int hash = records.hash(key);
        RedisObject old = find(number, key, hash);
        check(key, KeyUse.WRITE);
        if (old != null && keyspace.usage().isByFrequency()) {
            touch(old);
        }
        long oldDeadline = old == null ? NO_KEY : old.deadline();
        events.replacing(number, key, old, contents.typeTag());
        keyspace.database(number).store(old, key, hash, contents, deadline, time.recent());
        effects.keyChanged(number, key);
        return oldDeadline;
    }

    @Override
    public boolean delete(Bytes key) {
        checkWritable();
        check(key, KeyUse.WRITE);
        OpenValue<?> opened = open.get(key);
        open.remove(key);
        int hash = records.hash(key);
        RedisObject object = find(key, hash);
        if (object != null && opened != null) {
            events.written(opened.type, session.database(), key);
        }
        if (object != null) {
            database().remove(object, hash);
            effects.keyChanged(session.database(), key);
            events.generic("del", session.database(), key);
        }
        return opened != null || object != null;
    }

    @Override
    public long deadline(Bytes key) {
        OpenValue<?> opened = open.get(key);
        if (opened != null) {
            return opened.deadline;
        }
        RedisObject object = find(key);
        return object == null ? NO_KEY : object.deadline();
    }

    @Override
    public void expireAt(Bytes key, long deadline) {
        if (isReached(deadline)) {
            delete(key);
        } else {
            setDeadline(key, Math.max(0, deadline));
        }
    }

    @Override
    public boolean persist(Bytes key) {
        boolean hadDeadline = deadline(key) >= 0;
        if (hadDeadline) {
            setDeadline(key, NO_DEADLINE);
        }
        return hadDeadline;
    }

    private void setDeadline(Bytes key, long deadline) {
        checkWritable();
        check(key, KeyUse.WRITE);
        OpenValue<?> opened = open.get(key);
        RedisObject object = opened == null ? find(key) : null;
        if (opened != null) {
            opened.deadline = deadline;
        } else if (object != null) {
            database().store(object, key, records.hash(key), database().contents(object), deadline, time.recent());
            effects.keyChanged(session.database(), key);
        }
        if (opened != null || object != null) {
            events.generic(deadline == NO_DEADLINE ? "persist" : "expire", session.database(), key);
        }
    }

    /** A replay would keep a key that such a deadline deletes, so the command must be logged by its result. */
    private boolean isReached(long deadline) {
        boolean reached = !replaying && deadline <= now();
        if (reached) {
            effects.markResultOnly();
        }
        return reached;
    }

    boolean hasBegunChanges() {
        return effects.changeCount() > 0 || !open.isEmpty();
    }

    /** Stores the open values, when the handler has returned. */
    void commit() {
        while (!open.isEmpty()) {
            OpenValue<?> value = open.poll();
            if (value != null) {
                commit(value);
            }
        }
    }

    private <T> void commit(OpenValue<T> opened) {
        // Noted first: if the type's code fails below, an object has changed all the same.
        effects.keyChanged(session.database(), opened.key);
        Database database = database();
        RedisObject old = opened.record;
        events.written(opened.type, session.database(), opened.key);
        if (!opened.type.isEmpty(opened.value)) {
            Contents contents = encode(opened.type, opened.value, opened.shared);
            if (old == null) {
                events.replacing(session.database(), opened.key, null, contents.typeTag());
            }
            if (old == null || opened.shared == null || !old.describes(contents, opened.deadline)) {
                database.store(old, opened.key, opened.hash, contents, opened.deadline, time.recent());
            }
        } else if (old != null) {
            database.remove(old, opened.hash);
            events.generic("del", session.database(), opened.key);
        } else {
            events.cameAndWent(session.database(), opened.key);
        }
    }

    /**
     * Ends a command whose handler threw. If none of its changes has reached the keyspace, all are dropped. Otherwise all
     * are kept, since keeping some could lose an item on its way between two keys.
     */
    void abort(boolean hasInvokedWrites) {
        boolean keep = hasInvokedWrites || effects.changeCount() > 0 || open.anyChangedInPlace();
        for (OpenValue<?> value = open.poll(); value != null; value = open.poll()) {
            try {
                if (keep) {
                    commit(value);
                }
            } catch (RuntimeException | Error e) {
                LOG.error("The value of the key {} could not be stored", value.key.quoted(), e);
            }
        }
    }

    /** The selected database. */
    public Database database() {
        return keyspace.database(session.database());
    }

    /** Returns the record of a key in the selected database, unless it has expired. This is not a use of the key. */
    public @Nullable RedisObject find(Bytes key) {
        return find(key, records.hash(key));
    }

    private @Nullable RedisObject find(Bytes key, int hash) {
        return find(session.database(), key, hash);
    }

    /** As {@link #find(Bytes)}, in any database. */
    public @Nullable RedisObject find(int number, Bytes key, int hash) {
        if (guard != null) {
            guard.check(number, key, null);
        }
        RedisObject object = records.find(keyspace.database(number), key, hash);
        if (object == null || !object.isPerishable() || replaying) {
            return object;
        }
        if (!writable && !engine.mayChangeByItself()) {
            return engine.expirer().isGone(keyspace.database(number), object, now()) ? null : object;
        }
        return engine.expirer().settle(number, object, hash, now());
    }

    void checkWritable() {
        if (!writable) {
            throw new IllegalStateException("only a command declared with Registry.write may change data");
        }
    }
}
