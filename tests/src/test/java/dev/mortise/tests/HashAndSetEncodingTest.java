package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The thresholds choose a value's encoding, and a small value keeps its order. */
class HashAndSetEncodingTest {
    @AutoClose
    final Mortise db = Mortise.builder().start();

    @ParameterizedTest
    @CsvSource({
        "SADD, '', 512, intset, hashtable",
        "SADD, m, 128, listpack, hashtable",
        "HSET, f, 512, listpack, hashtable",
    })
    void oneElementPastTheThresholdMakesATable(String command, String prefix, int most, String before, String after) {
        add(command, prefix, 0, most);
        db.call("RESTORE", "restored", 0, db.call("DUMP", "key"));
        assertEquals(before, encoding("key"));
        assertEquals(before, encoding("restored"));

        add(command, prefix, most, most + 1);
        assertEquals(after, encoding("key"));
    }

    @Test
    void longMemberOrValueMakesATable() {
        db.call("SADD", "set", 1);
        db.call("SADD", "set", "m".repeat(64));
        db.call("HSET", "hash", "f", "v".repeat(64));
        assertEquals(List.of("listpack", "listpack"), List.of(encoding("set"), encoding("hash")));

        db.call("SADD", "set", "m".repeat(65));
        db.call("HSET", "hash", "f", "v".repeat(65));
        assertEquals(List.of("hashtable", "hashtable"), List.of(encoding("set"), encoding("hash")));
    }

    @Test
    void deadlineShowsInTheEncodingWhileItLasts() {
        db.call("HSETEX", "key", "EX", 1000, "FIELDS", 1, "f", "v");
        assertEquals("listpackex", encoding("key"));

        db.call("HPERSIST", "key", "FIELDS", 1, "f");
        assertEquals("listpack", encoding("key"));
    }

    @Test
    void packedHashKeepsTheOrderOfItsFields() {
        add("HSET", "f", 0, 500);
        db.call("HSET", "key", "f3", "a longer value");

        assertEquals(IntStream.range(0, 500).mapToObj(i -> Bytes.of("f" + i)).toList(), db.call("HKEYS", "key"));
    }

    @Test
    void countThatWouldMakeAnEnormousReplyIsRefused() {
        db.call("SADD", "set", "m");
        db.call("HSET", "hash", "f", "v");

        assertThrows(CommandException.class, () -> db.call("SRANDMEMBER", "set", -10_000_001));
        assertThrows(CommandException.class, () -> db.call("HRANDFIELD", "hash", -10_000_001));
    }

    private void add(String command, String prefix, int from, int to) {
        Stream<String> elements = IntStream.range(from, to)
                .mapToObj(i -> prefix + i)
                .flatMap(element -> command.equals("HSET") ? Stream.of(element, "v") : Stream.of(element));
        db.call(Stream.concat(Stream.of(command, "key"), elements).toArray());
    }

    private Object encoding(String key) {
        return db.callText("OBJECT", "ENCODING", key);
    }
}
