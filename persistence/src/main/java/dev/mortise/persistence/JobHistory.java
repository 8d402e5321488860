package dev.mortise.persistence;

import org.jspecify.annotations.Nullable;

/** How the saves, or the rewrites, have gone. After a failure the automatic ones wait, longer each time. */
final class JobHistory {
    private static final long FIRST_RETRY_MILLIS = 1000;
    private static final long URGENT_RETRY_MILLIS = 5000;
    private static final long LAST_RETRY_MILLIS = 3_600_000; // Each failed rewrite leaves the log with one more file.

    private long successes;
    private long lastSuccessMillis;
    private @Nullable String failure;
    private long failedAtMillis;
    private long retryMillis;
    private long failuresInARow;
    private long lastSeconds = -1;
    private long lastHeldBytes;

    JobHistory(long now) {
        lastSuccessMillis = now;
    }

    void succeeded(long now) {
        successes++;
        lastSuccessMillis = now;
        failure = null;
        retryMillis = 0;
        failuresInARow = 0;
    }

    void failed(long now, String cause) {
        failure = cause;
        failuresInARow++;
        failedAtMillis = now;
        retryMillis = Math.clamp(2 * retryMillis, FIRST_RETRY_MILLIS, LAST_RETRY_MILLIS);
    }

    void ended(Progress progress) {
        lastSeconds = progress.elapsedMillis() / 1000;
        lastHeldBytes = progress.peakHeldBytes();
    }

    /** -1 before the first. */
    long lastSeconds() {
        return lastSeconds;
    }

    long lastHeldBytes() {
        return lastHeldBytes;
    }

    long failuresInARow() {
        return failuresInARow;
    }

    /** An urgent job is one that writes are refused for. */
    boolean mayTryAt(long now, boolean urgent) {
        return Math.abs(now - failedAtMillis) >= Math.min(retryMillis, urgent ? URGENT_RETRY_MILLIS : retryMillis);
    }

    long successes() {
        return successes;
    }

    void resetCount() {
        successes = 0;
    }

    /** The time of the start, until there has been a success. */
    long lastSuccessMillis() {
        return lastSuccessMillis;
    }

    /** Why the last one failed, or null if it did not. */
    @Nullable
    String failure() {
        return failure;
    }
}
