package dev.mortise.engine;

import dev.mortise.api.CommandException;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands of one file of a log, before a log is attached. One thread may prepare commands while another runs earlier
 * ones. A command that is unknown or fails ends the replay with {@link UnsupportedDataException}, since skipping it would lose
 * data in silence.
 */
public final class Replayer {
    private final Engine engine;
    private final ErrorsOnly replies = new ErrorsOnly();
    private final Session session;
    private final Transaction transaction;

    public Replayer(Engine engine) {
        this.engine = engine;
        this.session = new Session(engine, 0);
        this.transaction = new Transaction(session);
    }

    /**
     * Does all for some commands that needs no lock, and returns what runs them.
     *
     * @param offsets where each is in its file
     */
    public Runnable prepare(List<Request> requests, long[] offsets) {
        Batch batch = new Batch(session, transaction).fill(requests);
        return () -> engine.lock().runInBackground(() -> run(batch, requests, offsets));
    }

    private void run(Batch batch, List<Request> requests, long[] offsets) {
        engine.lookAhead(List.of(batch));
        EngineCall call = new EngineCall(engine, session, transaction, batch.keys(), replies, EngineCall.Mode.REPLAY);
        for (int i = 0; !batch.isDone(); i++) {
            String problem = runNext(batch, call);
            if (problem != null) {
                Request request = requests.get(i);
                String key = request.size() > 1 ? " on " + request.word(1).quoted() : "";
                throw new UnsupportedDataException("at offset " + offsets[i] + ": the command "
                        + request.word(0).quoted() + key + " " + problem);
            }
        }
    }

    private @Nullable String runNext(Batch batch, EngineCall call) {
        Command command = batch.nextCommand();

        if (command == null) {
            return "is unknown: Mortise does not have it, or its module is not loaded";
        }
        if (!command.writes() && !mayBeLogged(command)) {
            return "cannot be in a log";
        }
        batch.runNext(call);
        String error = replies.takeFailure();
        return error == null ? null : "failed: " + error;
    }

    /** A read may have upgraded itself to a write. */
    private static boolean mayBeLogged(Command command) {
        return command.name().equals("select")
                || !(command.flags().contains(CommandFlag.ADMIN)
                        || command.flags().contains(CommandFlag.LOADING));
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
        public void bulk(byte[] array, int offset, int length) {
            count(0);
        }

        @Override
        public void decimal(double value) {
            count(0);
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
