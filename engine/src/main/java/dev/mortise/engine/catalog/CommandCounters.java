package dev.mortise.engine.catalog;

import java.util.Locale;

/** One command's line of {@code INFO commandstats}. Guarded by the engine's lock. */
public final class CommandCounters {
    private static final int SAMPLE_INTERVAL = 32;
    private static final int MAX_QUICK_NANOS = 5000;

    private Durations durations = new Durations();
    private long calls;
    private long nanos;
    private long rejectedCalls;
    private long failedCalls;

    /** Counts a call that was let in. */
    public void countCall(boolean failed) {
        calls++;
        if (failed) {
            failedCalls++;
        }
    }

    /** Counts a call that was refused before it began, as for its arity or a full heap. */
    public void countRejection() {
        rejectedCalls++;
    }

    /** How many calls the next one's time stands for. With 0 it need not be timed. */
    public int sampleWeight() {
        if (!hasProvedQuick()) {
            return 1;
        }
        return calls % SAMPLE_INTERVAL == 0 ? SAMPLE_INTERVAL : 0;
    }

    boolean hasProvedQuick() {
        return calls >= SAMPLE_INTERVAL * SAMPLE_INTERVAL && nanos <= calls * MAX_QUICK_NANOS;
    }

    /** For some calls together, each of which stands for {@code weight}. */
    public void addNanos(long elapsed, int callCount, int weight) {
        nanos += elapsed * weight;
        durations.add(callCount == 1 ? elapsed : elapsed / callCount, (long) callCount * weight);
    }

    public Durations durations() {
        return durations;
    }

    public boolean isEmpty() {
        return calls == 0 && rejectedCalls == 0;
    }

    public void reset() {
        calls = nanos = rejectedCalls = failedCalls = 0;
        durations = new Durations();
    }

    public String print() {
        long micros = calls == 0 ? 0 : nanos / 1000;
        return String.format(
                Locale.ROOT,
                "calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
                calls,
                micros,
                (double) micros / Math.max(1, calls),
                rejectedCalls,
                failedCalls);
    }
}
