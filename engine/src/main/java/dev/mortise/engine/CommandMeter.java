package dev.mortise.engine;

import dev.mortise.engine.catalog.Command;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times the commands of one hold of the lock.
 *
 * <p>Reading the clock costs a tenth of a fast command, so a stretch of the same command is timed as a whole. As in Redis,
 * a command is counted once it is over: {@code INFO} does not see itself, and {@code CONFIG RESETSTAT} leaves itself.
 */
final class CommandMeter {
    private final Statistics statistics;
    private @Nullable Command current;
    private long stretchStart;
    private int weight = 1;
    private boolean admitted;
    private boolean postponed;
    private @Nullable String error;

    CommandMeter(Statistics statistics) {
        this.statistics = statistics;
    }

    /** Starts on a request, whose command is null if it is unknown. */
    void begin(@Nullable Command command) {
        admitted = postponed = false;
        chargeTimeTo(command);
    }

    /** As {@link #begin}, for a command with a hold of the lock to itself. Of one that has proved quick, only samples are timed. */
    void beginAlone(@Nullable Command command) {
        weight = command == null ? 1 : command.counters().sampleWeight();
        begin(command);
    }

    /** From here on an error counts as a failure of the command, and no longer as a rejection. */
    void admit() {
        admitted = true;
    }

    void fail(String reply) {
        error = reply;
    }

    /** The command is queued or blocked, and is counted when it ends. */
    void postpone() {
        postponed = true;
    }

    void end() {
        if (current != null && admitted && !postponed) {
            statistics.countCall(current, error);
        } else if (error != null) {
            statistics.countError(error);
            if (current != null) {
                current.counters().countRejection();
            }
        }
        if (error != null) {
            error = null;
        }
    }

    /** Ends the last stretch, before the lock is released. */
    void stop() {
        chargeTimeTo(null);
    }

    private void chargeTimeTo(@Nullable Command next) {
        if (next != current) {
            long now = weight == 0 ? stretchStart : System.nanoTime();
            if (current != null) {
                current.counters().addNanos(weight * (now - stretchStart));
            }
            current = next;
            stretchStart = now;
        }
    }
}
