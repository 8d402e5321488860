package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Requests rendered ahead of time, in batches of one pipeline each.
 *
 * <p>They lie in direct buffers, so sending a batch is one system call and no copy. There are several buffers because
 * a fill may exceed the 2 GB that one can hold; no batch spans two.
 *
 * <p>Not thread-safe: writing moves a buffer's position.
 */
final class RequestPool {
    /** Enough that the keys a workload touches do not fit in a processor's cache. */
    static final int WORKLOAD_COMMANDS = 4_000_000;

    private static final long WORKLOAD_BYTES = 512L << 20;
    private static final int SEGMENT_BYTES = 8 << 20;

    private final List<ByteBuffer> segments = new ArrayList<>();
    private final int pipeline;
    private final int[] segmentOfBatch;
    private final int[] startOfBatch;
    private final int[] lengthOfBatch;
    private int batches;
    private int commands;

    /**
     * A random number below the bound that comes again in the other half of a workload's pool. The pool is replayed, so a
     * write to an item that is drawn only once would find it as it leaves it.
     */
    static int drawnTwice(int sequence, int bound) {
        return new SplittableRandom(sequence % (WORKLOAD_COMMANDS / 2)).nextInt(bound);
    }

    static RequestPool of(Fill fill) {
        return new RequestPool(fill.name(), fill.generator(), fill.pipeline(), fill.commands(), Long.MAX_VALUE);
    }

    static RequestPool of(Workload workload) {
        return of(workload, WORKLOAD_COMMANDS, WORKLOAD_BYTES);
    }

    static RequestPool of(Workload workload, int maxCommands, long maxBytes) {
        return new RequestPool(workload.name(), workload.generator(), workload.pipeline(), maxCommands, maxBytes);
    }

    private RequestPool(String name, CommandGenerator generator, int pipeline, int maxCommands, long maxBytes) {
        this.pipeline = pipeline;
        int maxBatches = (maxCommands - 1) / pipeline + 1;
        segmentOfBatch = new int[maxBatches];
        startOfBatch = new int[maxBatches];
        lengthOfBatch = new int[maxBatches];

        // Seeded by name, so that no workload visits keys in the order in which an earlier one laid them out.
        RandomGenerator random = new SplittableRandom(name.hashCode());
        StringBuilder batch = new StringBuilder();
        for (long bytes = 0; commands < maxCommands && bytes < maxBytes; bytes += batch.length()) {
            batch.setLength(0);
            for (int i = 0; i < pipeline && commands < maxCommands; i++) {
                render(generator.command(commands++, random), batch);
            }
            store(batch.toString().getBytes(ISO_8859_1));
        }
    }

    int batches() {
        return batches;
    }

    /** The pipeline's depth, or less in the last batch. */
    int commandsIn(int batch) {
        return Math.min(pipeline, commands - batch * pipeline);
    }

    int bytesIn(int batch) {
        return lengthOfBatch[batch];
    }

    /** Writes a batch from {@code offset} on, and returns how many bytes the channel took. */
    int write(int batch, int offset, WritableByteChannel channel) throws IOException {
        int start = startOfBatch[batch];
        ByteBuffer segment = segments.get(segmentOfBatch[batch]);
        return channel.write(segment.limit(start + lengthOfBatch[batch]).position(start + offset));
    }

    private static void render(List<String> words, StringBuilder out) {
        out.append('*').append(words.size()).append("\r\n");
        for (String word : words) {
            out.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
        }
    }

    private void store(byte[] batch) {
        if (segments.isEmpty() || segments.getLast().remaining() < batch.length) {
            segments.add(ByteBuffer.allocateDirect(Math.max(SEGMENT_BYTES, batch.length)));
        }
        int last = segments.size() - 1;
        segmentOfBatch[batches] = last;
        startOfBatch[batches] = segments.get(last).position();
        lengthOfBatch[batches] = batch.length;
        segments.get(last).put(batch);
        batches++;
    }
}
