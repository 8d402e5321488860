package dev.mortise.engine;

import static dev.mortise.engine.pubsub.KeyspaceEvents.GENERIC;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.keyspace.RedisObject;
import dev.mortise.engine.pubsub.KeyspaceEvents;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the keyspace events of the running command from what it does to keys, and holds them until it ends. */
public final class CallEvents {
    private record Event(char eventClass, String name) {}

    /** The events of one key go out together, in the order in which the keys had their first. */
    private static final class OfKey {
        final List<Event> events = new ArrayList<>();

        /** Whether the handler has named the write. */
        boolean named;

        /** Whether a command on keys of any type has said all that there is to say. */
        boolean complete;
    }

    private final KeyspaceEvents publisher;
    private @Nullable Map<DatabaseKey, OfKey> pending;
    private String writeEvent = "";

    CallEvents(KeyspaceEvents publisher) {
        this.publisher = publisher;
    }

    void start(Command command) {
        if (publisher.isOn()) {
            pending = new LinkedHashMap<>();
            writeEvent = command.event();
        }
    }

    boolean areWanted() {
        return pending != null;
    }

    void announce(DataType<?> type, String name, int database, Bytes key) {
        if (areWanted()) {
            OfKey ofKey = of(database, key);
            ofKey.named = true;
            ofKey.events.add(new Event(type.eventClass(), name));
        }
    }

    /** Gives a key this event in place of any that would follow from what the command does to it. */
    public void announceOnly(String name, int database, Bytes key) {
        generic(name, database, key);
        if (areWanted()) {
            of(database, key).complete = true;
        }
    }

    void generic(String name, int database, Bytes key) {
        if (areWanted() && !of(database, key).complete) {
            of(database, key).events.add(new Event(GENERIC, name));
        }
    }

    /** A key is about to be given a value, in place of any that it has. */
    void replacing(int database, Bytes key, @Nullable RedisObject old, int typeTag) {
        if (areWanted()) {
            OfKey ofKey = of(database, key);
            if (old != null && old.typeTag() != typeTag) {
                ofKey.events.add(0, new Event(KeyspaceEvents.TYPE_CHANGED, "type_changed"));
            }
            if (old != null) {
                ofKey.events.add(0, new Event(KeyspaceEvents.OVERWRITTEN, "overwritten"));
            }
            // To Redis, a key that is copied, moved or restored is new even if it replaces another.
            if (old == null || ofKey.complete) {
                ofKey.events.add(0, new Event(KeyspaceEvents.NEW, "new"));
            }
        }
    }

    /** A key was opened and left empty. If the handler had something to announce, it has existed for a moment. */
    void cameAndWent(int database, Bytes key) {
        if (areWanted() && of(database, key).named) {
            replacing(database, key, null, 0);
            generic("del", database, key);
        }
    }

    void written(DataType<?> type, int database, Bytes key) {
        if (areWanted()) {
            OfKey ofKey = of(database, key);
            if (!ofKey.named && !ofKey.complete && !writeEvent.isEmpty()) {
                ofKey.events.add(new Event(type.eventClass(), writeEvent));
            }
        }
    }

    private OfKey of(int database, Bytes key) {
        return requireNonNull(pending).computeIfAbsent(new DatabaseKey(database, key), absent -> new OfKey());
    }

    /** Ends the command. One that changed nothing has no events. */
    void finish(boolean changed) {
        if (pending != null && changed) {
            pending.forEach((key, ofKey) -> ofKey.events.forEach(
                    event -> publisher.publish(event.eventClass, event.name, key.database(), key.key())));
        }
        if (pending != null) {
            pending = null;
        }
    }
}
