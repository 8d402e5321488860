package dev.mortise.engine.keyspace;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The one lock under which commands run. */
public final class EngineLock {
    private static final long COURTESY_NANOS = 50_000;

    private final ReentrantLock lock = new ReentrantLock();

    public void lock() {
        lock.lock();
    }

    public void unlock() {
        lock.unlock();
    }

    public boolean isHeld() {
        return lock.isHeldByCurrentThread();
    }

    public void run(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    public <T> T call(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** For one slice of long work. The lock is not fair, so slice after slice would starve a waiting client. */
    public <T> T callInBackground(Supplier<T> action) {
        if (lock.hasQueuedThreads()) {
            LockSupport.parkNanos(COURTESY_NANOS);
        }
        return call(action);
    }
}
