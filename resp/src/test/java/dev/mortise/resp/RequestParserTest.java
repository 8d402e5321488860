package dev.mortise.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.mortise.api.Bytes;
import dev.mortise.api.spi.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams are written as Latin-1 text, with a bar for each line end. */
class RequestParserTest {
    private static final String MIXED = "*2|$3|GET|$1|k|PING|*0||*-1|ECHO 'a b'\n*2|$8|0123|*1|$0||"
            + "*1|$12|twelve bytes|*1|$100|" + "x".repeat(100) + "|";
    private static final List<List<String>> MIXED_REQUESTS = List.of(
            List.of("GET", "k"),
            List.of("PING"),
            List.of("ECHO", "a b"),
            List.of("0123\r\n*1", ""),
            List.of("twelve bytes"),
            List.of("x".repeat(100)));

    private final Random random = new Random(1);

    /** All that a parser made of a stream. The error is empty if there was none. */
    private record Outcome(List<List<String>> requests, String error) {}

    @Test
    void streamMayBeCutAtAnyTwoPlaces() {
        byte[] stream = bytes(MIXED);
        for (int first = 0; first <= stream.length; first++) {
            for (int second = first; second <= stream.length; second++) {
                assertEquals(new Outcome(MIXED_REQUESTS, ""), parse(stream, first, second));
            }
        }
    }

    @Test
    void shortRequestMayBeCutInEveryWay() {
        byte[] stream = bytes("*1|$1|a|b|");
        Outcome expected = new Outcome(List.of(List.of("a"), List.of("b")), "");
        for (long cuts = 0; cuts < 1 << stream.length; cuts++) {
            assertEquals(
                    expected,
                    parse(stream, BitSet.valueOf(new long[] {cuts}).stream().toArray()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 30, 3000})
    void writtenRequestsAreReadBack(int meanPieceLength) {
        RespWriter out = new RespWriter();
        List<List<String>> requests = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            int wordCount = 1 + random.nextInt(i % 20 == 0 ? 300 : 5);
            Request request = Request.of(
                    Stream.generate(this::randomWord).limit(wordCount).toArray());
            out.request(request);
            requests.add(words(request));
        }
        byte[] stream = Arrays.copyOf(out.array(), out.position());
        assertEquals(new Outcome(requests, ""), parse(stream, randomCuts(stream, meanPieceLength)));
    }

    @Test
    void largeRequestsInAPipelineAreReadBackInOrder() {
        RespWriter out = new RespWriter();
        List<List<String>> requests = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            Request request = Request.of(
                    "SET", i, Character.toString('a' + i % 26).repeat(random.nextInt(i % 3 == 0 ? 10 : 100_000)));
            out.request(request);
            requests.add(words(request));
        }
        byte[] stream = Arrays.copyOf(out.array(), out.position());
        assertEquals(new Outcome(requests, ""), parse(stream, randomCuts(stream, 20_000)));
    }

    @Test
    void damagedStreamHasOneOutcomeHoweverItIsCut() {
        byte[] likely = bytes("*$|-019\"' #");
        for (int i = 0; i < 20_000; i++) {
            byte[] stream = bytes(MIXED);
            random.ints(1 + i % 3, 0, 100)
                    .forEach(at -> stream[at] =
                            random.nextInt(4) == 0 ? (byte) random.nextInt() : likely[random.nextInt(likely.length)]);
            assertEquals(parse(stream), parse(stream, randomCuts(stream, 1 + i % 20)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            *x|;                       invalid multibulk length
            *|;                        invalid multibulk length
            *01|;                      invalid multibulk length
            *+1|;                      invalid multibulk length
            *2147483648|;              invalid multibulk length
            *1|+a|;                    expected '$', got '+'
            *1||;                      expected '$', got '\\x0d'
            *1|$-1|;                   invalid bulk length
            *1|$01|;                   invalid bulk length
            *1|$536870913|;            invalid bulk length
            *1|$18446744073709551617|; invalid bulk length
            *1|$1|abc;                 invalid CRLF in request
            ECHO "a|;                  unbalanced quotes in request
            """)
    void errorComesAfterTheRequestsBeforeIt(String stream, String error) {
        assertEquals(new Outcome(List.of(List.of("PING")), error), parse(bytes("PING|" + stream)));
    }

    @ParameterizedTest
    @CsvSource({"'',too big inline request", "*,too big mbulk count string", "*1|$,too big bulk count string"})
    void lineWithoutAnEndIsLimited(String start, String error) {
        String longest = start + "1".repeat(RequestParser.MAX_LINE_LENGTH);
        assertEquals("", parse(bytes(longest)).error);
        assertEquals(error, parse(bytes(longest + "1")).error);
    }

    @Test
    void limitOnALineDoesNotDependOnTheCut() {
        for (int excess = -2; excess <= 2; excess++) {
            byte[] stream = bytes("a".repeat(RequestParser.MAX_LINE_LENGTH + excess) + "|");
            assertEquals(parse(stream).error, parse(stream, stream.length - 2, stream.length - 1).error);
        }
    }

    @Test
    void unparsedInputIsLimited() throws ProtocolException {
        ByteBuf[] megabytes = new ByteBuf[RequestParser.MAX_BUFFERED >> 20];
        Arrays.fill(megabytes, Unpooled.wrappedBuffer(new byte[1 << 20]));
        RequestParser parser = RequestParser.forClient();
        parser.feed(buffer("*"));
        assertThrows(ProtocolException.class, () -> parser.feed(Unpooled.wrappedUnmodifiableBuffer(megabytes)));
    }

    @Test
    void announcedLengthsAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (String start : List.of("*2147483647|$536870912|", "*1|$536870912|")) {
            byte[] stream = bytes(start + "some bytes");
            int[] cuts = randomCuts(stream, 1);
            assertEquals(new Outcome(List.of(), ""), parse(stream, cuts)); // Loads the classes too.
            long before = threads.getCurrentThreadAllocatedBytes();
            parse(stream, cuts);
            assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 100_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PING|", "|", "*0|", "*-1|"})
    void logHoldsOnlyArraysWithWords(String stream) throws ProtocolException {
        RequestParser parser = RequestParser.forLog();
        parser.feed(buffer(stream));
        assertThrows(ProtocolException.class, parser::next);
    }

    @Test
    void annotationOfALogIsTakenOnlyWhenWhole() throws ProtocolException {
        RequestParser parser = RequestParser.forLog();
        parser.feed(buffer("#TS:1"));
        assertNull(parser.nextAnnotation());
        assertNull(parser.next());
        parser.feed(buffer("2|*1|$1|a|*1"));
        assertEquals(Bytes.of("#TS:12"), parser.nextAnnotation());
        assertNull(parser.nextAnnotation());
        assertEquals(List.of("a"), words(parser.next()));
        assertEquals(Bytes.of("*1"), parser.peek(parser.buffered()));
        assertThrows(IndexOutOfBoundsException.class, () -> parser.peek(3));
    }

    /** Looks at the requests only at the end, so that one which later input overwrote would show. */
    private static Outcome parse(byte[] stream, int... cuts) {
        RequestParser parser = RequestParser.forClient();
        List<Request> requests = new ArrayList<>();
        String error = "";
        try {
            for (int i = 0; i <= cuts.length; i++) {
                int from = i == 0 ? 0 : cuts[i - 1];
                parser.feed(Unpooled.wrappedBuffer(stream, from, (i == cuts.length ? stream.length : cuts[i]) - from));
                for (Request request = parser.next(); request != null; request = parser.next()) {
                    requests.add(request);
                }
            }
        } catch (ProtocolException e) {
            error = e.getMessage();
        }
        return new Outcome(requests.stream().map(RequestParserTest::words).toList(), error);
    }

    private int[] randomCuts(byte[] stream, int meanPieceLength) {
        return IntStream.range(0, stream.length)
                .filter(at -> random.nextInt(meanPieceLength) == 0)
                .toArray();
    }

    private byte[] randomWord() {
        byte[] word = new byte[random.nextInt(1 << random.nextInt(12))];
        random.nextBytes(word);
        return word;
    }

    private static List<String> words(Request request) {
        return IntStream.range(0, request.size())
                .mapToObj(i -> new String(request.word(i).toArray(), ISO_8859_1))
                .toList();
    }

    private static byte[] bytes(String stream) {
        return stream.replace("|", "\r\n").getBytes(ISO_8859_1);
    }

    private static ByteBuf buffer(String stream) {
        return Unpooled.wrappedBuffer(bytes(stream));
    }
}
