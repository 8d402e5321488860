package dev.mortise.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.resp.RespWriter;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A file is Latin-1 text here, and a command is its words with blanks between them. */
class AofFileTest {
    private final AofBatch batch = new AofBatch();

    /** What a reader made of a file. */
    private record Replay(List<String> commands, long wholeUpTo) {}

    /** Bytes that are replayed whole or not at all. */
    private record Unit(String text, List<String> commands) {}

    @Test
    void everyBatchSelectsItsOwnDatabases() {
        for (int i = 0; i < 2; i++) {
            batch.clear();
            assertEquals(0, batch.size());
            batch.append(3, request("DEL a"));
            batch.append(3, request("DEL b"));
            batch.append(0, request("DEL c"));
            batch.append(3, request("DEL d"));
            String expected = plain("SELECT 3", "DEL a", "DEL b", "SELECT 0", "DEL c", "SELECT 3", "DEL d");
            assertEquals(expected, text(batch.seal(0, 0)).substring(BatchHeader.SIZE));
            assertEquals(expected.length(), batch.size());
        }
    }

    @Test
    void headerHoldsTheLengthAndTwoChecksums() {
        String header = checked("123456789").substring(0, BatchHeader.SIZE);
        assertTrue(header.matches("#M1 00000009 e3069283 00000000 00000000 [0-9a-f]{8}\r\n"), header);
    }

    @Test
    void commandThatFailsToEncodeLeavesNoTrace() throws IOException {
        Request reachesPastItsArray = new Request(new byte[1], 0, new int[] {0, 1, 0, 2});
        assertThrows(IndexOutOfBoundsException.class, () -> batch.append(1, reachesPastItsArray));
        batch.append(1, request("DEL a"));
        assertEquals(List.of("SELECT 1", "DEL a"), read(text(batch.seal(0, 0))).commands);
    }

    @Test
    void truncationIsATornTailAfterTheLastWholeUnit() throws IOException {
        List<Unit> units = List.of(
                ours("SET a 1", "SET b \r\n#M1"),
                new Unit("#TS:1700000000\r\n", List.of()),
                new Unit(plain("DEL a"), List.of("DEL a")),
                new Unit(plain("multi", "INCR n") + "#TS:1\r\n" + plain("INCR m", "exec"), List.of("INCR n", "INCR m")),
                new Unit(checked(plain("DEL x", "MULTI", "DEL y", "EXEC")), List.of("DEL x", "DEL y")),
                new Unit(checked(""), List.of()),
                ours("DEL b"));
        String whole = "";
        List<String> commands = new ArrayList<>();
        for (Unit unit : units) {
            for (int length = 0; length < unit.text.length(); length++) {
                assertEquals(new Replay(commands, whole.length()), read(whole + unit.text.substring(0, length)));
            }
            whole += unit.text;
            commands.addAll(unit.commands);
        }
        assertEquals(new Replay(commands, whole.length()), read(whole));
    }

    @Test
    void anyChangedByteIsRefusedBeforeItsBatchIsApplied() {
        Unit first = ours("SET a 1");
        byte[] file = (first.text + ours("DEL a").text).getBytes(ISO_8859_1);
        for (int at = 0; at < file.length; at++) {
            for (int flip = 1; flip < 256; flip++) {
                byte[] changed = file.clone();
                changed[at] ^= (byte) flip;
                List<Request> applied = new ArrayList<>();
                assertThrows(
                        MalformedDataException.class,
                        () -> AofReader.read(
                                new ByteArrayInputStream(changed),
                                0,
                                changed.length,
                                (command, offset) -> applied.add(command)),
                        "byte " + at + " xor " + flip);
                assertEquals(at < first.text.length() ? 0 : first.commands.size(), applied.size());
            }
        }
    }

    @Test
    void mutatedLogOfAPeerIsRefusedOrHasAWholePart() throws IOException {
        Random random = new Random(1);
        String file = plain("SET a 1", "MULTI", "INCR n", "EXEC") + "#TS:1\r\n" + plain("DEL a");
        for (int i = 0; i < 5000; i++) {
            StringBuilder changed = new StringBuilder(file);
            random.ints(1 + i % 2, 0, file.length())
                    .forEach(at -> changed.setCharAt(at, "*$#-019\r\nx".charAt(random.nextInt(10))));
            Replay replay;
            try {
                replay = read(changed.toString());
            } catch (MalformedDataException refused) {
                continue;
            }
            assertEquals(replay, read(changed.substring(0, (int) replay.wholeUpTo)));
        }
    }

    @Test
    void unitsMayStraddleAndExceedTheChunksThatAreRead() throws IOException {
        Random random = new Random(1);
        List<Unit> units = random.ints(300, 0, 21)
                .mapToObj(bits -> "SET k " + "v".repeat(1 + random.nextInt(1 << bits)))
                .map(command -> random.nextBoolean() ? ours(command) : new Unit(plain(command), List.of(command)))
                .toList();
        String file = units.stream().map(Unit::text).collect(Collectors.joining());
        List<String> commands =
                units.stream().flatMap(unit -> unit.commands.stream()).toList();
        assertEquals(new Replay(commands, file.length()), read(file));
    }

    @Test
    void annotationOfAnyLengthFromSomeoneElseIsSkipped() throws IOException {
        for (int length = 0; length < 50; length++) {
            assertEquals(List.of("DEL a"), read("#" + "0".repeat(length) + "\r\n" + plain("DEL a")).commands);
        }
    }

    @Test
    void aPeersLengthThatReachesOverLaterWritesIsNoTornTail() {
        String damaged = plain("SET big " + "x".repeat(1000)).replace("$1000", "$9000");
        for (String later : List.of(plain("SET b 1", "DEL a"), ours("SET b 1").text + "*3\r\n$")) {
            assertRefused(
                    "at offset 0: a length reaches past the end of the file, over later writes, so it is damaged",
                    damaged + later);
        }
    }

    @Test
    void misplacedRecordIsRefusedWithItsOffset() {
        assertRefused("at offset 0: EXEC without MULTI", plain("EXEC"));
        assertRefused("at offset 15: MULTI inside a transaction that has no EXEC", plain("MULTI", "MULTI"));
        assertRefused("at offset 14: expected '*', got 'P'", plain("PING") + "PING\r\n");
        assertRefused("at offset 50: a batch does not end with a whole command", checked("*1\r\n") + "$1\r\na\r\n");
    }

    @Test
    void offsetsCountFromTheStartOfTheFile() throws IOException {
        InputStream twoPings = stream(plain("PING", "PING"));
        assertEquals(114, AofReader.read(twoPings, 100, 120, (command, offset) -> {}));
        MalformedDataException error = assertThrows(
                MalformedDataException.class,
                () -> AofReader.read(stream(plain("PING")), 100, 114, (command, offset) -> {
                    throw new MalformedDataException("unknown");
                }));
        assertEquals("at offset 100: unknown", error.getMessage());
    }

    @Test
    void fileThatShrinksIsNotTakenForATornTail() {
        assertThrows(EOFException.class, () -> AofReader.read(stream(plain("PING")), 0, 15, (command, offset) -> {}));
    }

    private Unit ours(String... commands) {
        batch.clear();
        Stream.of(commands).forEach(command -> batch.append(0, request(command)));
        return new Unit(
                text(batch.seal(0, 0)),
                Stream.concat(Stream.of("SELECT 0"), Stream.of(commands)).toList());
    }

    /** Commands as a peer logs them. */
    private static String plain(String... commands) {
        RespWriter out = new RespWriter();
        Stream.of(commands).forEach(command -> out.request(request(command)));
        return text(Bytes.wrap(out.array(), 0, out.position()));
    }

    /** Any bytes under a right header. */
    private static String checked(String body) {
        byte[] header = new byte[BatchHeader.SIZE];
        BatchHeader.of(Bytes.of(body), 0, 0).writeTo(header, 0);
        return text(Bytes.wrap(header)) + body;
    }

    private static Replay read(String file) throws IOException {
        List<String> commands = new ArrayList<>();
        long wholeUpTo = AofReader.read(
                stream(file),
                0,
                file.length(),
                (command, offset) -> commands.add(IntStream.range(0, command.size())
                        .mapToObj(i -> text(command.word(i)))
                        .collect(Collectors.joining(" "))));
        return new Replay(commands, wholeUpTo);
    }

    private static void assertRefused(String message, String file) {
        assertEquals(
                message,
                assertThrows(MalformedDataException.class, () -> read(file)).getMessage());
    }

    private static Request request(String command) {
        return Request.of((Object[]) command.split(" ", -1));
    }

    private static String text(Bytes bytes) {
        return new String(bytes.toArray(), ISO_8859_1);
    }

    private static InputStream stream(String file) {
        return new ByteArrayInputStream(file.getBytes(ISO_8859_1));
    }
}
