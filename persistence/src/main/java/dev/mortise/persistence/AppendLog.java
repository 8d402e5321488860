package dev.mortise.persistence;

import static java.util.Objects.requireNonNullElse;

import dev.mortise.aof.AofBatch;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.ChangeLog;
import dev.mortise.engine.keyspace.EngineLock;
import dev.mortise.engine.keyspace.Snapshot;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The end of the log. Commands collect in memory under the engine's lock. The first thread that needs them safe writes
 * them for everyone, outside that lock, so concurrent writers share a write and a sync.
 *
 * <p>After a failed write the commands stay in memory and {@link #maintain} tries again. After a failed sync nobody knows
 * what the file holds, and only a rewrite makes the log whole.
 *
 * <p>Locks are taken in the order: sync, write, engine.
 */
final class AppendLog implements ChangeLog.Durable {
    /** Bounds what a replay must hold in memory to check a batch. */
    static final int BATCH_SIZE = 192 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(AppendLog.class);
    private static final long SYNC_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final EngineLock engineLock;
    private final Supplier<PersistenceSettings.FsyncPolicy> policy;
    private final Object syncLock = new Object();
    private final Object writeLock = new Object();

    // Guarded by the engine's lock.
    private final List<AofBatch> full = new ArrayList<>();
    private AofBatch current = new AofBatch();
    private long position;

    // Guarded by the write lock.
    private final ArrayDeque<AofBatch> unwritten = new ArrayDeque<>();
    private @Nullable AofBatch spare;
    private long taken;

    private volatile LogFile file;
    private volatile long written;
    private volatile long synced;
    private volatile @Nullable String failure;
    private volatile boolean needsRewrite;
    private volatile boolean syncing;
    private volatile long unwrittenBytes;
    private boolean closed;
    private long lastSyncNanos = System.nanoTime();

    AppendLog(LogFile file, long position, EngineLock engineLock, Supplier<PersistenceSettings.FsyncPolicy> policy) {
        this.file = file;
        this.position = this.taken = this.written = this.synced = position;
        this.engineLock = engineLock;
        this.policy = policy;
    }

    @Override
    public void append(int database, Request command) {
        current.append(database, command);
        position++;
    }

    @Override
    public void endUnit() {
        if (current.size() >= BATCH_SIZE) {
            AofBatch next = new AofBatch();
            full.add(current);
            current = next;
        }
    }

    @Override
    public long position() {
        return position;
    }

    /** Whether the log is as safe up to a position as {@code appendfsync} asks. */
    boolean isCommitted(long upTo) {
        return upTo <= (syncsAlways() ? synced : written);
    }

    boolean isSynced(long upTo) {
        return upTo <= synced;
    }

    /** Makes the log safe up to a position, and returns false if it cannot. Call it outside the engine's lock. */
    boolean commit(long upTo) {
        if (failure == null && !isCommitted(upTo)) {
            synchronized (writeLock) {
                if (failure == null && !isCommitted(upTo)) {
                    engineLock.visit(this::take);
                    flush(syncsAlways());
                }
            }
        }
        return isCommitted(upTo);
    }

    /** Writes what nobody is waiting for, retries after a failure, and syncs once a second or if asked. For one thread. */
    void maintain(boolean syncNow) {
        synchronized (writeLock) {
            engineLock.visit(this::take);
            flush(syncsAlways());
        }
        if (syncNow
                || (policy.get() == PersistenceSettings.FsyncPolicy.EVERYSEC
                        && System.nanoTime() - lastSyncNanos >= SYNC_INTERVAL_NANOS)) {
            lastSyncNanos = System.nanoTime();
            syncBesideWriters();
        }
    }

    /** Writes and syncs everything, whatever the policy, and returns whether it could. */
    boolean commitAll() {
        synchronized (writeLock) {
            engineLock.visit(this::take);
            return flush(true);
        }
    }

    /**
     * Goes on in another file, from the very moment of a snapshot's cut. The old file is synced first, or a power cut could
     * leave a gap between the two.
     */
    Snapshot switchTo(LogFile next, Supplier<Snapshot> cut) {
        Snapshot snapshot = null;
        while (snapshot == null) {
            engineLock.run(() -> {}); // Waits for a long script, whose thread may need the locks below meanwhile.
            syncBesideWriters(); // Leaves little for the sync that writers wait for.
            snapshot = trySwitch(next, cut);
        }
        return snapshot;
    }

    private @Nullable Snapshot trySwitch(LogFile next, Supplier<Snapshot> cut) {
        LogFile old;
        Snapshot snapshot;
        synchronized (syncLock) {
            synchronized (writeLock) {
                engineLock.lockAsVisitor();
                try {
                    if (engineLock.isPaused()) {
                        return null;
                    }
                    take();
                    snapshot = cut.get();
                } finally {
                    engineLock.unlock();
                }
                if (!flush(true)) {
                    needsRewrite = true; // Only the snapshot has these commands now.
                    unwritten.clear();
                }
                old = file;
                file = next;
            }
        }
        close(old);
        return snapshot;
    }

    /** Says that the snapshot of the last switch has become the base, which repairs any failure before the switch. */
    void baseReplaced() {
        synchronized (writeLock) {
            // A file that was written to since the switch had a failure of its own.
            if (needsRewrite && file.size() == 0) {
                needsRewrite = false;
                flush(true);
            }
        }
    }

    /** Why the log cannot be written, or null if it can. */
    @Nullable
    String failure() {
        return failure;
    }

    boolean needsRewrite() {
        return needsRewrite;
    }

    long syncedFileSize() {
        return file.syncedSize();
    }

    long fileSize() {
        return file.size();
    }

    /** Call it under the engine's lock. */
    long bufferedBytes() {
        return unwrittenBytes
                + current.size()
                + full.stream().mapToLong(AofBatch::size).sum();
    }

    boolean isSyncing() {
        return syncing;
    }

    void close() {
        synchronized (syncLock) {
            synchronized (writeLock) {
                try {
                    if (commitAll()) {
                        file.markSynced();
                    }
                } catch (IOException e) {
                    LOG.warn("The end of the log could not be marked: {}", e.toString());
                }
                closed = true;
                close(file);
            }
        }
    }

    private static void close(LogFile finished) {
        try {
            finished.close();
        } catch (IOException e) {
            LOG.warn("A file of the log could not be closed: {}", e.toString());
        }
    }

    private boolean syncsAlways() {
        return policy.get() == PersistenceSettings.FsyncPolicy.ALWAYS;
    }

    private void take() {
        if (current.size() > 0) {
            AofBatch next = spare == null ? new AofBatch() : spare;
            spare = null;
            full.add(current);
            current = next;
        }
        unwritten.addAll(full);
        full.clear();
        taken = position;
    }

    private boolean flush(boolean sync) {
        if (needsRewrite || closed) {
            return false;
        }
        try {
            while (!unwritten.isEmpty()) {
                file.append(unwritten.getFirst());
                spare = unwritten.remove();
                spare.clear();
            }
        } catch (IOException e) {
            unwrittenBytes = unwritten.stream().mapToLong(AofBatch::size).sum();
            fail(e);
            return false;
        }
        unwrittenBytes = 0;
        written = taken;
        if (sync && !syncUpTo(written)) {
            return false;
        }
        if (failure != null) {
            LOG.info("The log can be written again");
            failure = null;
        }
        return true;
    }

    private void syncBesideWriters() {
        synchronized (syncLock) {
            if (!needsRewrite && !closed) {
                syncing = true;
                syncUpTo(written);
                syncing = false;
            }
        }
    }

    private boolean syncUpTo(long upTo) {
        try {
            if (synced < upTo) {
                file.sync();
                synchronized (writeLock) {
                    synced = Math.max(synced, upTo);
                }
            }
            return true;
        } catch (IOException e) {
            synchronized (writeLock) {
                needsRewrite = true;
                fail(e);
            }
            return false;
        }
    }

    private void fail(IOException cause) {
        if (failure == null) {
            LOG.error("The log cannot be written, so writes are refused until it can: {}", cause.toString());
        }
        failure = requireNonNullElse(cause.getMessage(), cause.toString());
    }
}
