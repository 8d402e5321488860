package dev.mortise.persistence;

import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far a load, a save or a rewrite has come. One thread advances it, and any may read or cancel it. */
final class Progress {
    private static final Logger LOG = LoggerFactory.getLogger(Progress.class);
    private static final long REPORT_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String activity;
    private final long startNanos = System.nanoTime();
    private long reportedNanos = startNanos;
    private volatile long total;
    private volatile long done;
    private volatile long heldBytes;
    private volatile long peakHeldBytes;
    private volatile boolean cancelled;

    /** The activity starts a line of the server's log, as "Loading" does. */
    Progress(String activity) {
        this.activity = activity;
    }

    void expect(long amount) {
        total = amount;
    }

    void checkCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    void reach(long amount) {
        done = amount;
        if (System.nanoTime() - reportedNanos >= REPORT_INTERVAL_NANOS) {
            reportedNanos = System.nanoTime();
            LOG.info("{}: {}%, about {} s left", activity, (int) percent(), secondsLeft());
        }
    }

    /** Notes the memory that the work holds beside the data. */
    void hold(long bytes) {
        heldBytes = bytes;
        peakHeldBytes = Math.max(peakHeldBytes, bytes);
    }

    void cancel() {
        cancelled = true;
    }

    long total() {
        return total;
    }

    long done() {
        return done;
    }

    double percent() {
        return total == 0 ? 0 : 100.0 * done / total;
    }

    long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    long secondsLeft() {
        return done == 0 ? 1 : Math.round(elapsedMillis() / 1000.0 * (total - done) / done);
    }

    long heldBytes() {
        return heldBytes;
    }

    long peakHeldBytes() {
        return peakHeldBytes;
    }
}
