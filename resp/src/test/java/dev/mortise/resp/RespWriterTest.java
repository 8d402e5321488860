package dev.mortise.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RespWriterTest {
    private final RespWriter out = new RespWriter();

    @Test
    void someValuesAreTheSameInBothProtocols() {
        assertReply("+OK|", Reply::ok);
        assertReply("+PONG|", reply -> reply.status("PONG"));
        assertReply("$0||", reply -> reply.bulk(Bytes.EMPTY));
        assertReply("$2|é|", reply -> reply.bulk(Bytes.of("aéb").slice(1, 3)));
        assertReply("*0|", reply -> reply.array(0));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 9, 10, 99, 100, -1, Long.MIN_VALUE, Long.MAX_VALUE})
    void integerIsInDecimal(long value) {
        assertReply(":" + value + "|", reply -> reply.integer(value));
    }

    @Test
    void resp2GetsAStandInForEachResp3Type() {
        assertReply("$-1|", "_|", reply -> reply.text(null));
        assertReply("*-1|", "_|", Reply::nilArray);
        assertReply(":1|", "#t|", reply -> reply.bool(true));
        assertReply(":0|", "#f|", reply -> reply.bool(false));
        assertReply("$3|1.5|", ",1.5|", reply -> reply.decimal(1.5));
        assertReply("$2|hi|", "=6|txt:hi|", reply -> reply.verbatim("hi"));
        assertReply("*0|", "~0|", reply -> reply.set(0));
        assertReply("*2|:1|:2|", "%1|:1|:2|", reply -> {
            reply.map(1);
            reply.integer(1);
            reply.integer(2);
        });
    }

    @Test
    void lineBreakCannotStartAnotherReply() {
        assertReply("-ERR a  +OK|", reply -> reply.error("ERR a\r\n+OK"));
        assertReply("+a b|", reply -> reply.status("a\nb"));
    }

    @Test
    void nestedArraysOfUnknownLengthGetTheirHeaders() {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            int start = out.startReply(2);
            String expected = writeTree(random, 3);
            assertTrue(out.isComplete());
            assertEquals(expected, written(start));
        }
    }

    /** Writes a random reply, and returns how it should be encoded. */
    private String writeTree(Random random, int depth) {
        assertFalse(out.isComplete());
        int length = random.nextInt(12);
        if (depth == 0 || random.nextInt(3) == 0) {
            out.integer(length);
            return ":" + length + "|";
        }
        boolean announced = random.nextBoolean();
        if (announced) {
            out.array(length);
        } else {
            out.beginArray();
        }
        String elements = Stream.generate(() -> writeTree(random, depth - 1))
                .limit(length)
                .collect(Collectors.joining());
        if (!announced) {
            out.endArray();
        }
        return "*" + length + "|" + elements;
    }

    @Test
    void secondReplyIsRefusedBeforeItIsWritten() {
        out.startReply(2);
        out.ok();
        assertThrows(IllegalStateException.class, out::nil);
        assertEquals("+OK|", written(0));
    }

    @Test
    void negativeLengthIsRefused() {
        out.startReply(2);
        assertThrows(IllegalArgumentException.class, () -> out.array(-1));
        assertThrows(IllegalArgumentException.class, () -> out.map(Integer.MIN_VALUE));
    }

    @Test
    void arrayEndsOnlyAfterItsBeginningAndWholeElements() {
        out.startReply(3);
        assertThrows(IllegalStateException.class, out::endArray);
        out.beginArray();
        out.map(1);
        out.nil();
        assertThrows(IllegalStateException.class, out::endArray);
    }

    @Test
    void rewindReplacesAPartialReplyAndKeepsEarlierOnes() {
        out.startReply(2);
        out.ok();
        int start = out.startReply(2);
        out.beginArray();
        out.array(3);
        out.rewind(start);
        out.error("ERR no");
        assertTrue(out.isComplete());
        assertEquals("+OK|-ERR no|", written(0));
    }

    @Test
    void requestIsAnArrayOfStrings() {
        out.request(Request.of("SET", "", 10));
        assertEquals("*3|$3|SET|$0||$2|10|", written(0));
    }

    @Test
    void roomForAHugeReplyIsGivenBack() {
        String huge = "x".repeat(5_000_000);
        assertReply("$5000000|" + huge + "|", reply -> reply.text(huge));
        out.clear();
        assertEquals(0, out.position());
        assertTrue(out.array().length < 100_000);
    }

    @Test
    void aWriterForSocketsGivesTheSameBytes() {
        RespWriter forSockets = RespWriter.forSockets();
        for (int seed = 0; seed < 200; seed++) {
            writeReplies(out, new Random(seed));
            writeReplies(forSockets, new Random(seed));
            assertEquals(out.position(), forSockets.position());
            ByteBuf drained = forSockets.drain();
            assertTrue(Unpooled.wrappedBuffer(out.array(), 0, out.position()).equals(drained), "seed " + seed);
            assertTrue(drained.release());
            out.clear();
        }
    }

    private static void writeReplies(RespWriter writer, Random random) {
        for (int replies = random.nextInt(6); replies > 0; replies--) {
            int start = writer.startReply(2);
            writeValue(writer, random, 2);
            if (random.nextInt(3) == 0) {
                writer.rewind(start);
                writer.error("ERR taken back");
            }
        }
    }

    private static void writeValue(Reply reply, Random random, int depth) {
        switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> reply.integer(random.nextLong());
            case 1 -> {
                byte[] bytes = new byte[1 + random.nextInt(random.nextInt(8) == 0 ? 600_000 : 60_000)];
                random.nextBytes(bytes);
                reply.bulk(bytes, 1, bytes.length - 1);
            }
            case 2 -> {
                reply.array(2);
                writeValue(reply, random, depth - 1);
                writeValue(reply, random, depth - 1);
            }
            default -> {
                reply.beginArray();
                writeValue(reply, random, depth - 1);
                reply.endArray();
            }
        }
    }

    private void assertReply(String expected, Consumer<Reply> handler) {
        assertReply(expected, expected, handler);
    }

    private void assertReply(String resp2, String resp3, Consumer<Reply> handler) {
        for (int protocol = 2; protocol <= 3; protocol++) {
            int start = out.startReply(protocol);
            handler.accept(out);
            assertTrue(out.isComplete());
            assertEquals(protocol == 2 ? resp2 : resp3, written(start));
        }
    }

    /** The output with a bar for each line end. */
    private String written(int start) {
        return new String(out.array(), start, out.position() - start, UTF_8).replace("\r\n", "|");
    }
}
