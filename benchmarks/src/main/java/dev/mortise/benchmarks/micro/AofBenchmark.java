package dev.mortise.benchmarks.micro;

import dev.mortise.aof.AofBatch;
import dev.mortise.aof.AofReader;
import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Logs {@code SET} commands in checksummed batches, and reads them back from memory. */
public class AofBenchmark extends Microbenchmark {
    private static final int BATCHES_IN_FILE = 256;

    @Param({"16", "1024"})
    int valueLength;

    private final AofBatch batch = new AofBatch();
    private List<Request> commands = List.of();
    private byte[] file = {};

    @Setup
    public void log() {
        commands = setCommands(valueLength);
        Bytes sealed = write();
        file = new byte[BATCHES_IN_FILE * sealed.length()];
        for (int at = 0; at < file.length; at += sealed.length()) {
            sealed.copyTo(file, at);
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public Bytes write() {
        batch.clear();
        commands.forEach(command -> batch.append(0, command));
        return batch.seal(0, 0);
    }

    @Benchmark
    @OperationsPerInvocation(BATCHES_IN_FILE * BATCH)
    public long read(Blackhole sink) throws IOException {
        return AofReader.read(new ByteArrayInputStream(file), 0, file.length, (item, offset) -> sink.consume(item));
    }
}
