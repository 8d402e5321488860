package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.HdrHistogram.Histogram;

/**
 * Plays a pool of requests to one server, from the calling thread.
 *
 * <p>The loop is closed: a connection sends its next batch when the last reply to the one before has arrived. A stall
 * therefore counts as one long wait for each connection, however many commands it held back.
 *
 * <p>Each run goes on through the pool from where the last stopped. Nothing is allocated while the clock runs.
 */
final class LoadGenerator {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(20);
    private static final long LONGEST_WAIT_NANOS = Duration.ofHours(1).toNanos();
    private static final int READ_BYTES = 256 << 10;

    /** A schedule starts this long after its clients have connected, so that it does not time the accepting of them. */
    private static final Duration ACCEPTING_TIME = Duration.ofMillis(100);

    private final ByteBuffer scratch = ByteBuffer.allocateDirect(READ_BYTES);
    private final Server server;
    private final RequestPool pool;
    private final int connectionCount;
    private int nextBatch;

    LoadGenerator(Server server, RequestPool pool, int connectionCount) {
        this.server = server;
        this.pool = pool;
        this.connectionCount = connectionCount;
    }

    /** Sends every request in the pool once. */
    Measurement runOnce() {
        return run(pool.batches(), elapsed -> false);
    }

    /** Sends for the given time, going round the pool if need be. The clock stops at the last reply. */
    Measurement runFor(Duration duration) {
        long maxNanos = duration.toNanos();
        return run(Long.MAX_VALUE, elapsed -> elapsed >= maxNanos);
    }

    /**
     * Runs until the server's compiler has been idle for two runs in a row. One long run would not do: clients that
     * leave and come take new paths through the code, and so cause another round of compiling.
     */
    void warmUp(Duration run) {
        long start = System.nanoTime();
        for (int quietRuns = 0; quietRuns < 2 && System.nanoTime() - start < LONGEST_WARM_UP.toNanos(); ) {
            Duration before = server.compilerTime();
            runFor(run);
            quietRuns = server.compilerTime().minus(before).compareTo(run.dividedBy(20)) < 0 ? quietRuns + 1 : 0;
        }
    }

    /** Sends batches on a schedule. A wait counts from when its batch was due, so a stall is charged to all that it delays. */
    Measurement runAtRate(double batchesPerSecond, Duration duration) {
        try (Run run = new Run(0, elapsed -> true)) {
            run.connect();
            return run.measureAtRate(1e9 / batchesPerSecond, Math.round(batchesPerSecond * duration.toNanos() / 1e9));
        } catch (IOException | UncheckedIOException | RaceException e) {
            throw server.failure(e);
        }
    }

    /** Sends until some other work is done. */
    Measurement runUntil(Future<?> work) {
        return run(Long.MAX_VALUE, elapsed -> work.isDone());
    }

    private Measurement run(long maxBatches, LongPredicate isOver) {
        try (Run run = new Run(maxBatches, isOver)) {
            run.connect();
            return run.measure();
        } catch (IOException | UncheckedIOException | RaceException e) {
            throw server.failure(e);
        }
    }

    private final class Run implements Consumer<SelectionKey>, AutoCloseable {
        private final Histogram waits = new Histogram(LONGEST_WAIT_NANOS, Measurement.SIGNIFICANT_DIGITS);
        private final List<Connection> connections = new ArrayList<>();
        private final ArrayDeque<Connection> idle = new ArrayDeque<>();
        private final Selector selector;
        private final LongPredicate isOver;
        private long batchesLeft;
        private int batchesInFlight;
        private long commands;
        private long startNanos;

        Run(long maxBatches, LongPredicate isOver) throws IOException {
            this.selector = Selector.open();
            this.batchesLeft = maxBatches;
            this.isOver = isOver;
        }

        void connect() throws IOException {
            for (int i = 0; i < connectionCount; i++) {
                connections.add(new Connection(server.address(), selector, pool));
            }
        }

        Measurement measure() throws IOException {
            startNanos = System.nanoTime();
            for (Connection connection : connections) {
                sendUnlessOver(connection, System.nanoTime());
            }
            while (batchesInFlight > 0) {
                if (selector.select(this, LONGEST_SILENCE.toMillis()) == 0) {
                    throw new RaceException("no reply in " + LONGEST_SILENCE.toSeconds() + " seconds");
                }
            }
            return new Measurement(commands * 1e9 / (System.nanoTime() - startNanos), waits);
        }

        @Override
        public void accept(SelectionKey key) {
            Connection connection = (Connection) key.attachment();
            try {
                if (key.isWritable()) {
                    connection.continueSending();
                }
                if (key.isReadable() && connection.receive(scratch)) {
                    long now = System.nanoTime();
                    waits.recordValue(now - connection.sentAtNanos());
                    batchesInFlight--;
                    sendUnlessOver(connection, now);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void sendUnlessOver(Connection connection, long nowNanos) throws IOException {
            if (batchesLeft == 0 || isOver.test(nowNanos - startNanos)) {
                idle.add(connection);
            } else {
                batchesLeft--;
                send(connection, nowNanos);
            }
        }

        Measurement measureAtRate(double nanosPerBatch, long batches) throws IOException {
            idle.addAll(connections);
            LockSupport.parkNanos(ACCEPTING_TIME.toNanos());
            startNanos = System.nanoTime();
            for (long sent = 0; sent < batches || batchesInFlight > 0; selector.selectNow(this)) {
                long due = startNanos + (long) (sent * nanosPerBatch);
                if (sent < batches && !idle.isEmpty() && System.nanoTime() >= due) {
                    send(idle.remove(), due);
                    sent++;
                } else if (System.nanoTime() - due > LONGEST_SILENCE.toNanos()) {
                    throw new RaceException("it is " + LONGEST_SILENCE.toSeconds() + " seconds behind");
                }
            }
            return new Measurement(commands * 1e9 / (System.nanoTime() - startNanos), waits);
        }

        private void send(Connection connection, long nowNanos) throws IOException {
            connection.send(nextBatch, nowNanos);
            commands += pool.commandsIn(nextBatch);
            nextBatch = (nextBatch + 1) % pool.batches();
            batchesInFlight++;
        }

        @Override
        public void close() throws IOException {
            selector.close();
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }
}
