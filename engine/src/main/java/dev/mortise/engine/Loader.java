package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Keys;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.engine.keyspace.ValueLedger;
import org.jspecify.annotations.Nullable;

/** Fills an engine from its files, before it serves and before a log is attached. */
public final class Loader {
    private final Engine engine;
    private final ErrorsOnly replies = new ErrorsOnly();
    private final Session session;
    private final EngineCall call;
    private final long startTime;

    public Loader(Engine engine) {
        this.engine = engine;
        this.session = new Session(engine, 0);
        this.call = new EngineCall(
                engine, session, new Transaction(session), new BatchKeys(), replies, EngineCall.Mode.REPLAY);
        this.startTime = engine.clock().millis();
    }

    /**
     * Adds a key of a snapshot.
     *
     * @param keepExpired true for the base of a log, where later commands may still need the key
     * @throws MalformedDataException if the key cannot be kept
     */
    public void add(StoredKey stored, boolean keepExpired) {
        Keyspace keyspace = engine.keyspace();
        if (stored.database() >= keyspace.databaseCount()) {
            throw new MalformedDataException("it is in database " + stored.database()
                    + ", and the setting 'databases' is " + keyspace.databaseCount());
        }
        boolean expired = stored.deadline() != Keys.NO_DEADLINE && stored.deadline() < startTime;
        if ((expired && !keepExpired) || stored.value().isEmpty()) {
            ValueLedger.free(stored.value());
            return;
        }
        Database database = keyspace.database(stored.database());
        int hash = Database.hash(stored.key());
        if (database.find(stored.key(), hash) != null) {
            throw new MalformedDataException("the key appears twice");
        }
        database.store(null, stored.key(), hash, keyspace.encode(stored.value()), stored.deadline(), startTime);
    }

    /** Each file of commands starts in database 0. */
    public void startFile() {
        session.select(0);
    }

    /**
     * Runs a logged command.
     *
     * @throws MalformedDataException if it is unknown or fails, since skipping it would lose data in silence
     */
    public void replay(Request request) {
        Command command = engine.catalog().commands().find(request);
        if (command == null) {
            throw new MalformedDataException(
                    "the command " + request.word(0).quoted() + " is unknown; if it is a module's, load that module");
        }
        if (command.flags().contains(CommandFlag.ADMIN)) {
            throw new MalformedDataException("the command '" + command.name() + "' cannot be in a log");
        }
        call.run(command, request);
        String error = replies.takeFailure();
        if (error != null) {
            throw new MalformedDataException("the command '" + command.name() + "' failed: " + error);
        }
    }

    /** Drops replies, and keeps the error of a command that failed. */
    private static final class ErrorsOnly extends ObjectReplies {
        private boolean rewound;
        private @Nullable String failure;

        @Override
        protected void truncate(int position) {
            rewound = true;
        }

        @Override
        protected void add(@Nullable Object value, int elements) {
            count(elements);
            if (rewound && value instanceof CommandException error) {
                failure = error.getMessage();
            }
        }

        @Override
        protected void insertArray(int position, int length) {}

        @Nullable
        String takeFailure() {
            String taken = failure;
            failure = null;
            rewound = false;
            return taken;
        }
    }
}
