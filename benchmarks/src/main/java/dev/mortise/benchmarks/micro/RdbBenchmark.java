package dev.mortise.benchmarks.micro;

import dev.mortise.api.Bytes;
import dev.mortise.api.Keys;
import dev.mortise.api.RdbDialect;
import dev.mortise.api.spi.StoredKey;
import dev.mortise.api.spi.TypedValue;
import dev.mortise.rdb.ChecksumOutput;
import dev.mortise.rdb.RdbReader;
import dev.mortise.rdb.RdbTarget;
import dev.mortise.rdb.RdbWriter;
import dev.mortise.rdb.ValueCodec;
import dev.mortise.types.string.StringModule;
import dev.mortise.types.string.StringValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Saves and loads strings in memory, as a snapshot and as {@code DUMP} payloads. */
@OperationsPerInvocation(RdbBenchmark.KEYS)
public class RdbBenchmark extends Microbenchmark {
    /** Enough that a file's buffers count for little. */
    static final int KEYS = 10_000;

    /** Only the longer values are compressed. */
    @Param({"16", "1024"})
    int valueLength;

    private final ValueCodec codec = new ValueCodec(List.of(StringModule.TYPE));
    private final List<StoredKey> keys = new ArrayList<>();
    private final List<Bytes> payloads = new ArrayList<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private byte[] file = {};

    @Setup
    public void save() throws IOException {
        for (int i = 0; i < KEYS; i++) {
            TypedValue<?> value = new TypedValue<>(StringModule.TYPE, StringValue.of(text(valueLength)));
            keys.add(new StoredKey(0, key(i), value, Keys.NO_DEADLINE));
            payloads.add(Bytes.wrap(ValueCodec.dump(value, RdbDialect.REDIS)));
        }
        write();
        file = out.toByteArray();
    }

    @Benchmark
    public void write() throws IOException {
        out.reset();
        ChecksumOutput summed = new ChecksumOutput(out);
        RdbWriter writer = new RdbWriter(summed, RdbTarget.latest(RdbDialect.REDIS), Set.of(), Map.of(), List.of());
        keys.forEach(writer::write);
        writer.finish();
        summed.finish();
    }

    @Benchmark
    public long read(Blackhole sink) throws IOException {
        return RdbReader.read(new ByteArrayInputStream(file), file.length, codec, (item, offset) -> sink.consume(item));
    }

    @Benchmark
    public void dump(Blackhole sink) {
        keys.forEach(key -> sink.consume(ValueCodec.dump(key.value(), RdbDialect.REDIS)));
    }

    @Benchmark
    public void restore(Blackhole sink) {
        for (Bytes payload : payloads) {
            sink.consume(ValueCodec.isIntact(payload));
            sink.consume(codec.restore(payload));
        }
    }
}
