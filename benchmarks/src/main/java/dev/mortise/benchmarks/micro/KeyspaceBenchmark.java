package dev.mortise.benchmarks.micro;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.keyspace.Contents;
import dev.mortise.engine.keyspace.Database;
import dev.mortise.engine.keyspace.Keyspace;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Finds and stores random keys, hashing included, in a database that fits the caches and in one that does not. */
@OperationsPerInvocation(Microbenchmark.BATCH)
public class KeyspaceBenchmark extends Microbenchmark {
    @Param({"1000", "5000000"})
    int keyCount;

    private final Keyspace keyspace = stringKeyspace();
    private final Database database = keyspace.database(0);
    private final Contents shortValue = encode(keyspace, "s".repeat(16));
    private final Contents longValue = encode(keyspace, "l".repeat(48));
    private final int[] hashes = new int[BATCH];
    private final long[] addresses = new long[BATCH];

    /** Keys in the order of use. Reading them in sequence keeps the benchmark's own cache misses out of the score. */
    private byte[] script = {};

    private int scriptOffset;

    @Setup
    public void fill() {
        for (int i = 0; i < keyCount; i++) {
            store(key(i), shortValue);
        }
        script = new byte[Math.max(keyCount / BATCH, 1024) * BATCH * KEY_LENGTH];
        for (int at = 0; at < script.length; at += KEY_LENGTH) {
            key(random.nextInt(keyCount)).copyTo(script, at);
        }
    }

    @Benchmark
    public void find(Blackhole sink) {
        nextBatch();
        for (int i = 0; i < BATCH; i++) {
            Bytes key = batchKey(i);
            sink.consume(database.find(key, Database.hash(key)));
        }
    }

    /** As the engine runs a pipeline. */
    @Benchmark
    public void findAfterPrefetch(Blackhole sink) {
        nextBatch();
        Arrays.setAll(hashes, i -> Database.hash(batchKey(i)));
        sink.consume(database.prefetch(hashes, addresses, BATCH));
        for (int i = 0; i < BATCH; i++) {
            sink.consume(database.find(batchKey(i), hashes[i], addresses[i]));
        }
    }

    @Benchmark
    public void storeSameSize() {
        nextBatch();
        for (int i = 0; i < BATCH; i++) {
            store(batchKey(i), shortValue);
        }
    }

    /** Half of these stores move the record to a block of another size. */
    @Benchmark
    public void storeVaryingSize() {
        nextBatch();
        for (int i = 0; i < BATCH; i++) {
            store(batchKey(i), random.nextBoolean() ? shortValue : longValue);
        }
    }

    private void store(Bytes key, Contents value) {
        int hash = Database.hash(key);
        database.store(database.find(key, hash), key, hash, value, Keys.NO_DEADLINE, 0);
    }

    private void nextBatch() {
        scriptOffset = (scriptOffset + BATCH * KEY_LENGTH) % script.length;
    }

    private Bytes batchKey(int index) {
        return Bytes.wrap(script, scriptOffset + index * KEY_LENGTH, KEY_LENGTH);
    }

    private static Contents encode(Keyspace keyspace, String value) {
        return keyspace.encode(StringModule.TYPE, StringValue.of(Bytes.of(value)), null);
    }

    private static Keyspace stringKeyspace() {
        Catalog catalog = new Catalog(setting -> {});
        catalog.types().addAll(List.of(StringModule.TYPE));
        return new Keyspace(catalog.types(), catalog.settings(), 1);
    }
}
