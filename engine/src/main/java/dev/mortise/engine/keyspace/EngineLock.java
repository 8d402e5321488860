package dev.mortise.engine.keyspace;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one lock under which commands run.
 *
 * <p>A script that runs long {@linkplain #pause pauses} now and then, with its work half done. Only a visitor gets the lock from then
 * until the script ends, and must not touch the data.
 */
public final class EngineLock {
    private static final long COURTESY_NANOS = 50_000;

    private static final ThreadLocal<Boolean> VISITOR = ThreadLocal.withInitial(() -> false);

    private static final class VisibleLock extends ReentrantLock {
        @Nullable
        Thread holder() {
            return getOwner();
        }
    }

    private final VisibleLock lock = new VisibleLock();
    private long holdCount;
    private final List<Condition> awaited = new ArrayList<>();

    private final Condition pauseEnded = lock.newCondition();
    private boolean paused;

    /** Makes the calling thread a visitor whenever it takes the lock. */
    public static void markAsVisitor() {
        VISITOR.set(true);
    }

    public void lock() {
        lockAsVisitor();
        while (paused && lock.getHoldCount() == 1 && !VISITOR.get()) {
            pauseEnded.awaitUninterruptibly();
        }
    }

    public void lockAsVisitor() {
        lock.lock();
        holdCount++;
    }

    /** As {@link #run}, as a visitor. */
    public void visit(Runnable action) {
        lockAsVisitor();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /** Lets visitors in, while this thread does something without the lock. */
    public void pause(Runnable meanwhile) {
        int holds = lock.getHoldCount();
        paused = true;
        IntStream.range(0, holds).forEach(hold -> lock.unlock());
        try {
            meanwhile.run();
            LockSupport.parkNanos(COURTESY_NANOS);
        } finally {
            IntStream.range(0, holds).forEach(hold -> lockAsVisitor());
        }
    }

    public void endPause() {
        if (paused) {
            paused = false;
            pauseEnded.signalAll();
        }
    }

    public boolean isPaused() {
        return paused;
    }

    /** For a thread that only watches. */
    public @Nullable Thread holder() {
        return lock.holder();
    }

    /** How often it has been taken. Without the lock, it is as of the last {@link #holder}. */
    public long holdCount() {
        return holdCount;
    }

    public void unlock() {
        lock.unlock();
    }

    public Condition newCondition() {
        return lock.newCondition();
    }

    /** Waits with the lock released, until a signal or {@link #wakeAll}. Returns the time that is left. */
    @SuppressWarnings("WaitNotInLoop")
    public long await(Condition condition, long nanos) throws InterruptedException {
        awaited.add(condition);
        try {
            return condition.awaitNanos(nanos);
        } finally {
            awaited.remove(condition);
        }
    }

    public void wakeAll() {
        awaited.forEach(Condition::signalAll);
    }

    public boolean isHeld() {
        return lock.isHeldByCurrentThread();
    }

    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    public <T> T call(Supplier<T> action) {
        lock();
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

    /** As {@link #callInBackground}. */
    public void runInBackground(Runnable action) {
        callInBackground(() -> {
            action.run();
            return true;
        });
    }
}
