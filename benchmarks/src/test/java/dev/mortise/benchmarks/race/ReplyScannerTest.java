package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class ReplyScannerTest {
    private static final String PROTOCOL_BYTES = "\r\n$*+-:019a\u00ff";

    @Test
    void countsEachReplyAtItsLastByteWhereverTheStreamIsSplit() {
        for (int seed = 0; seed < 500; seed++) {
            RandomGenerator random = new SplittableRandom(seed);
            StringBuilder stream = new StringBuilder();
            TreeSet<Integer> replyEnds = new TreeSet<>();
            for (int i = 0; i < 30; i++) {
                appendValue(stream, random, 3);
                replyEnds.add(stream.length());
            }

            ReplyScanner scanner = new ReplyScanner();
            int longestPiece = 1 << random.nextInt(12);
            for (int from = 0; from < stream.length(); ) {
                int to = Math.min(stream.length(), from + 1 + random.nextInt(longestPiece));
                int expected = replyEnds.subSet(from, false, to, true).size();
                assertEquals(expected, scan(scanner, stream.substring(from, to)), "seed " + seed + ", byte " + from);
                from = to;
            }
        }
    }

    @Test
    void stepsOverAValueLargerThanAnyRead() {
        ReplyScanner scanner = new ReplyScanner();
        assertEquals(0, scan(scanner, "$10000000\r\n"));
        for (int i = 0; i < 100; i++) {
            assertEquals(0, scan(scanner, "-".repeat(100_000)));
        }
        assertEquals(2, scan(scanner, "\r\n+OK\r\n"));
    }

    @Test
    void nestedErrorFailsWithItsWholeMessageWhereverItIsSplit() {
        String stream = "+OK\r\n*2\r\n:1\r\n-ERR no such thing\r\n";
        for (int split = 0; split <= stream.length(); split++) {
            ReplyScanner scanner = new ReplyScanner();
            String head = stream.substring(0, split);
            String tail = stream.substring(split);
            RaceException failure = assertThrows(RaceException.class, () -> {
                scan(scanner, head);
                scan(scanner, tail);
            });
            assertEquals("error reply: ERR no such thing", failure.getMessage());
        }
    }

    @Test
    void rejectsResp3() {
        assertThrows(RaceException.class, () -> scan(new ReplyScanner(), "_\r\n"));
    }

    /** Leaves an error past the end, where a shared read buffer holds another connection's bytes. */
    private static int scan(ReplyScanner scanner, String piece) {
        return scanner.scan(ByteBuffer.wrap((piece + "-stale\r\n").getBytes(ISO_8859_1)), piece.length());
    }

    private static void appendValue(StringBuilder out, RandomGenerator random, int depthLeft) {
        switch (random.nextInt(depthLeft > 0 ? 6 : 4)) {
            case 0 -> out.append("+OK\r\n");
            case 1 -> out.append(':').append(random.nextLong()).append("\r\n");
            case 2 -> out.append(random.nextBoolean() ? "$-1\r\n" : "*-1\r\n");
            case 3 -> {
                int length = random.nextInt(1 << random.nextInt(9));
                out.append('$').append(length).append("\r\n");
                random.ints(length, 0, PROTOCOL_BYTES.length()).forEach(i -> out.append(PROTOCOL_BYTES.charAt(i)));
                out.append("\r\n");
            }
            default -> {
                int elements = random.nextInt(20) == 0 ? 100 : random.nextInt(4);
                out.append('*').append(elements).append("\r\n");
                for (int i = 0; i < elements; i++) {
                    appendValue(out, random, depthLeft - 1);
                }
            }
        }
    }
}
