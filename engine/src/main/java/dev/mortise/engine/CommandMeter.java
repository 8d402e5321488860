package dev.mortise.engine;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.clients.Profile;
import dev.mortise.engine.insight.Insight;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times the commands of one hold of the lock.
 *
 * <p>Reading the clock costs a tenth of a fast command, so a stretch of the same quick command is timed as a whole, and if it is slow
 * its last request is the one that is logged. As in Redis, a command is counted once it is over: {@code INFO} does not see itself, and
 * {@code CONFIG RESETSTAT} leaves itself.
 */
final class CommandMeter {
    /** Below this, the slow log is after single quick commands. */
    private static final long MIN_THRESHOLD_FOR_STRETCHES = 1_000_000;

    private final Statistics statistics;
    private final Insight insight;
    private final Profile client;
    private @Nullable Command current;
    private @Nullable Request last;
    private long stretchStart;
    private boolean hasStart;
    private int stretchLength;
    private boolean mayStretch;
    private int weight = 1;
    private boolean admitted;
    private boolean postponed;
    private @Nullable String error;
    private @Nullable String counted;

    CommandMeter(Engine engine, Profile client) {
        this.statistics = engine.statistics();
        this.insight = engine.insight();
        this.client = client;
    }

    /** Starts on a request, whose command is null if it is unknown. */
    void begin(@Nullable Command command) {
        admitted = postponed = false;
        if (command != current || !mayStretch) {
            startStretch(command);
        }
    }

    /** As {@link #begin}, for a command with a hold of the lock to itself. Of a quick one, only samples are timed. */
    void beginAlone(@Nullable Command command) {
        weight = command != null && isQuick(command) ? command.counters().sampleWeight() : 1;
        begin(command);
    }

    private boolean isQuick(Command command) {
        return command.isQuick() && insight.slowLog().thresholdNanos() >= MIN_THRESHOLD_FOR_STRETCHES;
    }

    /** From here on an error counts as a failure of the command, and no longer as a rejection. */
    void admit(Request request) {
        admitted = true;
        stretchLength++;
        if (weight > 0) {
            last = request;
            stretchStart = hasStart ? stretchStart : System.nanoTime();
            hasStart = true;
        }
    }

    void fail(String reply) {
        error = reply;
    }

    /** A script's command has had this error, which must not count again if the script ends with it. */
    void noteCounted(String reply) {
        counted = reply;
    }

    /** The command is queued or blocked, and is counted when it ends. */
    void postpone() {
        postponed = true;
        if (stretchLength <= 1) {
            last = null;
        }
    }

    void end() {
        if (current != null && admitted && !postponed) {
            statistics.countCall(current, error != null);
            if (error != null && (counted == null || !error.startsWith(counted))) {
                statistics.countError(error);
            }
        } else if (error != null) {
            statistics.countError(error);
            if (current != null) {
                current.counters().countRejection();
            }
        }
        if (error != null || counted != null) {
            error = counted = null;
        }
    }

    /** Ends the last stretch, before the lock is released. */
    void stop() {
        startStretch(null);
    }

    private void startStretch(@Nullable Command next) {
        hasStart = last != null;
        if (current != null && last != null) {
            long nanos = System.nanoTime() - stretchStart;
            stretchStart += nanos;
            current.counters().addNanos(nanos, stretchLength, weight);
            insight.slowLog().add(client, current, last, nanos);
            insight.latency().add(current.isFast() ? "fast-command" : "command", nanos);
            last = null;
        }
        current = next;
        hasStart &= next != null;
        stretchLength = 0;
        mayStretch = next != null && isQuick(next);
    }
}
