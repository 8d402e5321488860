package dev.mortise.benchmarks.micro;

import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import dev.mortise.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Parses a pipeline of {@code SET} commands, and writes a pipeline of replies. */
@OperationsPerInvocation(Microbenchmark.BATCH)
public class RespBenchmark extends Microbenchmark {
    private final RequestParser parser = RequestParser.forClient();
    private final RespWriter out = new RespWriter();
    private final ByteBuf pipeline = Unpooled.directBuffer();
    private final Bytes value = Bytes.of("v".repeat(16));
    private final long[] integers = random.longs(BATCH, 0, 1_000_000).toArray();
    private final double[] fullDoubles = random.doubles(BATCH, 0, 1000).toArray();
    private final double[] prices =
            Arrays.stream(integers).mapToDouble(cents -> cents / 100.0).toArray();

    @Setup
    public void encodePipeline() {
        setCommands(value.length()).forEach(out::request);
        pipeline.writeBytes(out.array(), 0, out.position());
    }

    @Benchmark
    public void parse(Blackhole sink) throws ProtocolException {
        parser.feed(pipeline.readerIndex(0));
        for (Request request = parser.next(); request != null; request = parser.next()) {
            sink.consume(request);
        }
    }

    @Benchmark
    public int replyBulk() {
        return replies(i -> out.bulk(value));
    }

    @Benchmark
    public int replyInteger() {
        return replies(i -> out.integer(integers[i]));
    }

    @Benchmark
    public int replyShortDouble() {
        return replies(i -> out.decimal(prices[i]));
    }

    /** Doubles that need 16 or 17 digits. */
    @Benchmark
    public int replyFullDouble() {
        return replies(i -> out.decimal(fullDoubles[i]));
    }

    private int replies(IntConsumer reply) {
        out.clear();
        for (int i = 0; i < BATCH; i++) {
            out.startReply(2);
            reply.accept(i);
        }
        return out.position();
    }
}
