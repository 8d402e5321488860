package dev.mortise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            h?llo,     hello,  hllo
            h*llo,     hllo,   hllox
            *ab*ab,    aabxab, abxa
            h[ae]llo,  hallo,  hillo
            h[^e]llo,  hallo,  hello
            [a-c],     b,      d
            [c-a],     b,      -
            \\*,       *,      a
            [\\]],     ],      \\
            a\\,       a\\,    a
            [ab,       b,      [ab
            [^],       x,      xx
            [a-],      ^,      -
            a,         a,      A
            """)
    void patternTellsTwoTextsApart(String pattern, String accepted, String refused) {
        assertTrue(matches(pattern, accepted));
        assertFalse(matches(pattern, refused));
    }

    @Test
    void emptyTextMatchesOnlyStars() {
        assertTrue(matches("", ""));
        assertTrue(matches("*", ""));
        assertFalse(matches("*?", ""));
    }

    @Test
    void manyStarsDoNotMakeTheSearchExponential() {
        assertFalse(matches("a*".repeat(200) + "b", "a".repeat(2000)));
    }

    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String pattern = pick(random, "a", "b", "*", "?", "[ac]", "[^a]", "[b-c]");
            String text = pick(random, "a", "b", "c");
            boolean expected = text.matches(pattern.replace("?", ".").replace("*", ".*"));
            assertEquals(expected, matches(pattern, text), () -> pattern + " on " + text);
        }
    }

    private static String pick(Random random, String... pieces) {
        return random.ints(random.nextInt(7), 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(Collectors.joining());
    }

    private static boolean matches(String pattern, String text) {
        return Glob.matches(Bytes.of(pattern), Bytes.of(text));
    }
}
