package dev.mortise.persistence.disk;

import dev.mortise.engine.Threads;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order on a thread of its own, a few behind the thread that submits them. After a task has failed none runs, and
 * the submitting thread gets the failure.
 */
public final class Stage implements AutoCloseable {
    /** A piece of work on files. */
    @FunctionalInterface
    public interface Task {
        void run() throws IOException;
    }

    private final ExecutorService thread;
    private final Semaphore room;
    private final int depth;
    private volatile @Nullable Throwable failure;

    /** The thread starts with the first task. {@code depth} is how many may be unfinished. */
    public Stage(String job, int depth) {
        this.thread = Executors.newSingleThreadExecutor(Threads.named(job));
        this.room = new Semaphore(depth);
        this.depth = depth;
    }

    public void submit(Task task) throws IOException {
        throwFailure();
        room.acquireUninterruptibly();
        thread.execute(() -> {
            try {
                if (failure == null) {
                    task.run();
                }
            } catch (Throwable e) {
                failure = e;
            } finally {
                room.release();
            }
        });
    }

    /** Waits for the tasks so far. */
    public void finish() throws IOException {
        room.acquireUninterruptibly(depth);
        room.release(depth);
        throwFailure();
    }

    private void throwFailure() throws IOException {
        Throwable thrown = failure;
        if (thrown instanceof IOException checked) {
            throw checked;
        }
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown != null) {
            throw (RuntimeException) thrown;
        }
    }

    @Override
    public void close() {
        Threads.stop(thread);
    }
}
