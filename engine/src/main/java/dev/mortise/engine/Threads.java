package dev.mortise.engine;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Starts and stops the background threads of an engine. */
public final class Threads {
    private Threads() {}

    /** Daemons, so that a host which forgets to close an engine can still exit. */
    public static ThreadFactory named(String job) {
        return Thread.ofPlatform().name("mortise-" + job).daemon().factory();
    }

    /** Waits for the running tasks without interrupting them, even if the caller is interrupted. */
    public static void stop(ExecutorService executor) {
        executor.shutdown();
        boolean interrupted = false;
        while (!executor.isTerminated()) {
            try {
                executor.awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
