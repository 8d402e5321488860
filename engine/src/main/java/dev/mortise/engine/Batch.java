package dev.mortise.engine;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.catalog.CommandTable;
import dev.mortise.engine.catalog.KeySpec;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Requests of one session that are waiting to run, with their commands and the hashes of their keys. Filling it needs no
 * lock, and it can be filled again once it is done.
 */
public final class Batch {
    /** The most requests that are worth a batch; more would only hold the lock longer. */
    public static final int MAX_REQUESTS = 128;

    private static final Command[] NO_COMMANDS = {};
    private static final KeySpec.Run[] NO_KEYS = {};

    private final Session session;
    private final Transaction transaction;
    private final BatchKeys keys = new BatchKeys();
    private final BitSet prefetched = new BitSet();
    private List<Request> requests = List.of();
    private @Nullable Command[] commands = NO_COMMANDS;
    private int next;
    private int edition;
    private boolean mayRunScripts;

    public Batch(Session session, Transaction transaction) {
        this.session = session;
        this.transaction = transaction;
    }

    public Batch fill(List<Request> newRequests) {
        edition = session.engine().catalog().edition();
        CommandTable table = session.engine().catalog().commands();
        @Nullable Command[] found = new Command[newRequests.size()];
        keys.clear(found.length);
        mayRunScripts = false;
        for (int i = 0; i < found.length; i++) {
            Request request = newRequests.get(i);
            Command command = table.find(request);
            found[i] = command;
            mayRunScripts |= command != null && command.mayRunScripts();
            keys.add(i, request, command == null ? NO_KEYS : command.keyRuns());
        }
        requests = newRequests;
        commands = found;
        next = 0;
        prefetched.clear();
        return this;
    }

    /** Finds the commands again if modules have changed since. */
    void refresh() {
        if (edition != session.engine().catalog().edition()) {
            fill(requests.subList(next, requests.size()));
        }
    }

    public boolean isDone() {
        return next == commands.length;
    }

    public boolean mayRunScripts() {
        return mayRunScripts;
    }

    public int keyCount() {
        return keys.count();
    }

    Session session() {
        return session;
    }

    Transaction transaction() {
        return transaction;
    }

    BatchKeys keys() {
        return keys;
    }

    @Nullable
    Command nextCommand() {
        return commands[next];
    }

    /** For a request that is no command of this engine's to run. */
    void skipNext() {
        keys.moveTo(next++);
    }

    /** Runs the next request, and returns whether it was logged. */
    boolean runNext(EngineCall call) {
        int index = next++;
        Request request = requests.get(index);
        keys.moveTo(index);
        Command command = commands[index];
        call.meter().begin(command);
        Command.Prefetch<?> prefetch = command == null ? null : command.prefetch();
        if (prefetch != null && !isDone() && !prefetched.get(index)) {
            call.prefetch(
                    request, () -> ValueLookahead.run(prefetch, call.keys(), requests, commands, index, prefetched));
        }
        if (isDone()) { // An idle connection must keep neither a large request nor a module's classes alive.
            requests = List.of();
            commands = NO_COMMANDS;
            next = 0;
        }
        boolean logged = call.run(command, request);
        call.meter().end();
        return logged;
    }
}
