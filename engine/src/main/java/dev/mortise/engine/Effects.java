package dev.mortise.engine;

import dev.mortise.api.Bytes;
import dev.mortise.api.DataType;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.clients.Profile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the running command has changed, and so how it must be logged. */
final class Effects {

    private final Journal journal;
    private final KeyChanges listeners;
    private final Profile client;
    private final List<DatabaseKey> changedKeys = new ArrayList<>();
    private final List<DataType<?>> changedStates = new ArrayList<>(0);
    private @Nullable List<Request> replacements;
    private long changeCount;
    private boolean unrepeatable;
    private boolean resultOnly;
    private boolean failed;

    Effects(Journal journal, KeyChanges listeners, Profile client) {
        this.client = client;
        this.journal = journal;
        this.listeners = listeners;
    }

    /** A state stays open to changes until the handler returns. */
    void clearChanges() {
        if (changeCount > 0) {
            changedKeys.clear();
            changeCount = changedStates.size();
        }
    }

    void clear() {
        if (changeCount > 0) {
            if (!changedKeys.isEmpty() || !changedStates.isEmpty()) {
                changedKeys.clear();
                changedStates.clear();
            }
            changeCount = 0;
        }
        if (replacements != null) {
            replacements = null;
        }
        unrepeatable = false;
        resultOnly = false;
        failed = false;
    }

    void keyChanged(int database, Bytes key) {
        changeCount++;
        if (journal.isLogging() || failed) {
            changedKeys.add(new DatabaseKey(database, key));
        }
        if (listeners.hasListeners()) {
            listeners.changed(new DatabaseKey(database, key), client);
        }
    }

    void stateChanged(DataType<?> type) {
        changeCount++;
        if (!changedStates.contains(type)) {
            changedStates.add(type);
        }
    }

    List<DataType<?>> changedStates() {
        return changedStates;
    }

    /** For a change to whole databases, which is always logged as its command. */
    void databaseChanged(long keyCount) {
        changeCount += Math.max(1, keyCount);
    }

    /** The handler depended on something that a replay would not see the same. */
    void markUnrepeatable() {
        unrepeatable = true;
    }

    /** Neither the command nor what the handler asked to log would repeat what happened. */
    void markResultOnly() {
        resultOnly = true;
    }

    /** The handler threw. With or without a log, what it leaves must be seen to load. */
    void markFailed() {
        failed = true;
        resultOnly = true;
    }

    void logAs(Object... words) {
        if (journal.isLogging()) {
            if (replacements == null) {
                replacements = new ArrayList<>(1);
            }
            replacements.add(Request.of(words));
        }
    }

    long changeCount() {
        return changeCount;
    }

    List<DatabaseKey> changedKeys() {
        return changedKeys;
    }

    @Nullable
    List<Request> replacements() {
        return replacements;
    }

    boolean needsStateLogged() {
        return (resultOnly || (unrepeatable && replacements == null))
                && (!changedKeys.isEmpty() || (!changedStates.isEmpty() && (failed || journal.isLogging())));
    }
}
