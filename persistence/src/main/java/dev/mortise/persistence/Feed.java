package dev.mortise.persistence;

import dev.mortise.persistence.disk.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;

/** Collects what a reader decodes into groups, and has another thread apply each while the next is read. */
abstract class Feed implements AutoCloseable {
    /** With the depth, it bounds the memory of what is under way. */
    private static final int MAX_GROUP_BYTES = 256 * 1024;

    private static final int DEPTH = 5;

    private final Stage stage = new Stage("loading", DEPTH);
    private final LongConsumer progress;

    private long groupOffset;

    /** Reads a file, and returns an offset in it. */
    @FunctionalInterface
    interface Reading {
        long run() throws IOException;
    }

    Feed(LongConsumer progress) {
        this.progress = progress;
    }

    /** Returns what applies the group, and starts another. */
    abstract Stage.Task takeGroup();

    /** Applies all that the reading feeds in, even if it then fails. A failure to apply comes earlier in the file, and wins. */
    final long during(Reading reading) throws IOException {
        try {
            return reading.run();
        } finally {
            handOver();
            stage.finish();
        }
    }

    /** Call it for each item, with whether the group must end there. */
    final void reach(long offset, boolean endsGroup) {
        if (endsGroup || offset - groupOffset > MAX_GROUP_BYTES) {
            groupOffset = offset;
            try {
                handOver();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            progress.accept(offset);
        }
    }

    private void handOver() throws IOException {
        stage.submit(takeGroup());
    }

    @Override
    public final void close() {
        stage.close();
    }
}
