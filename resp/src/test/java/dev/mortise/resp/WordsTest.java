package dev.mortise.resp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mortise.api.Bytes;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    @Test
    void blanksSeparateWords() throws ProtocolException {
        assertEquals(List.of("a", "b", "c"), Words.split("  a \t b\rc\n"));
        assertEquals(List.of(), Words.split(" \t"));
    }

    @Test
    void formFeedAndVerticalTabAreBlanksOnlyBetweenWords() throws ProtocolException {
        assertEquals(List.of("a\fb\13", "c", "d"), Words.split("\13\fa\fb\13 'c'\fd"));
    }

    @Test
    void doubleQuotesTakeEscapes() throws ProtocolException {
        assertEquals(List.of("a b", "", "\n\r\t\b\7\"\\"), Words.split("\"a b\" \"\" \"\\n\\r\\t\\b\\a\\\"\\\\\""));
        assertEquals(List.of("xZ1Aqx4"), Words.split("\"\\xZ1\\x41\\q\\x4\""));
        assertEquals(List.of(Bytes.wrap(new byte[] {-1, 0})), Words.split(Bytes.of("\"\\xfF\\x00\"")));
    }

    @Test
    void singleQuotesEscapeOnlyThemselves() throws ProtocolException {
        assertEquals(List.of("a'\\n\""), Words.split("'a\\'\\n\"'"));
    }

    @Test
    void quoteMayOpenInsideAWord() throws ProtocolException {
        assertEquals(List.of("ab c", "d\\n"), Words.split("a\"b c\" d\\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"a", "'a", "\"a\"b", "'a''b'", "\"a\\\"", "\"a\\"})
    void quoteMustCloseAtTheEndOfItsWord(String line) {
        ProtocolException error = assertThrows(ProtocolException.class, () -> Words.split(line));
        assertEquals("unbalanced quotes in request", error.getMessage());
    }

    @Test
    void plainWordNeedsNoQuotes() {
        assertEquals("appendonly.aof", Words.quote("appendonly.aof"));
    }

    @Test
    void quotedWordsSplitBack() throws ProtocolException {
        Random random = new Random(1);
        int[] alphabet = "ax4 \"'\\\n\0\f\177é€😀".codePoints().toArray();
        List<String> words = Stream.generate(() -> random.ints(random.nextInt(6), 0, alphabet.length)
                        .mapToObj(i -> Character.toString(alphabet[i]))
                        .collect(Collectors.joining()))
                .limit(3000)
                .toList();
        assertEquals(words, Words.split(words.stream().map(Words::quote).collect(Collectors.joining(" "))));
    }
}
