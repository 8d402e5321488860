package dev.mortise.aof;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.aof.Manifest.Part;
import dev.mortise.api.MalformedDataException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
    @Test
    void commentsAndUnknownFieldsAreSkipped() {
        Manifest manifest = Manifest.parse("""
                # a comment
                file next seq 2 type i startoffset 7 endoffset 9

                file old seq 1 type h\r
                type b SEQ 5 file "the base"
                """);
        assertEquals(List.of(new Part("the base", 5), new Part("next", 2)), manifest.parts());
        assertEquals(List.of(new Part("old", 1)), manifest.history());
        assertEquals(manifest, Manifest.parse(manifest.format()));
    }

    @Test
    void newFilesAreNumberedAndListedAsInRedis() {
        Manifest first =
                new Manifest(Manifest.EMPTY.nextBase(true), List.of(Manifest.EMPTY.nextIncrement()), List.of());
        assertEquals("""
                file appendonly.aof.1.base.rdb seq 1 type b
                file appendonly.aof.1.incr.aof seq 1 type i
                file appendonly.aof.2.incr.aof seq 2 type i
                """, first.withIncrement(first.nextIncrement()).format());
        assertEquals(new Part("appendonly.aof.2.base.aof", 2), first.nextBase(false));
    }

    @Test
    void baseIsOptional() {
        assertEquals(Manifest.EMPTY.withIncrement(new Part("a", 1)), Manifest.parse("file a seq 1 type i"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            '';                                      at least one file
            file a seq 1 type h;                     at least one file
            file a seq 1 type b|file b seq 2 type b; at most one base
            file a seq 1 type b|file a seq 1 type i; a file twice
            file a seq 1 type h|file a seq 1 type i; a file twice
            file a seq 2 type i|file b seq 2 type i; on line 2: the increments are out of order
            file a seq 1 type x;                     on line 1: expected
            file a seq -1 type b;                    on line 1: expected
            file a seq 1 type b extra;               on line 1: expected
            seq 1 type b;                            on line 1: expected
            file "a seq 1 type b;                    unbalanced quotes
            file ../a seq 1 type b;                  a path
            file .. seq 1 type b;                    a path
            file "" seq 1 type b;                    empty
            """)
    void faultIsNamed(String lines, String problem) {
        String text = lines.replace('|', '\n');
        String message = assertThrows(MalformedDataException.class, () -> Manifest.parse(text))
                .getMessage();
        assertTrue(message.contains(problem), message);
    }

    @Test
    void mutatedTextIsRefusedOrSurvivesFormatting() {
        Random random = new Random(1);
        String alphabet = "bih019 -\"'\\#/\n\r\0é";
        for (int i = 0; i < 10_000; i++) {
            char[] text = "file \"a\\x20b\" seq 1 type b\nfile c seq 1 type i\nfile d seq 2 type i\n".toCharArray();
            random.ints(1 + i % 2, 0, text.length)
                    .forEach(at -> text[at] = alphabet.charAt(random.nextInt(alphabet.length())));
            Manifest manifest;
            try {
                manifest = Manifest.parse(new String(text));
            } catch (MalformedDataException refused) {
                continue;
            }
            assertEquals(manifest, Manifest.parse(manifest.format()));
        }
    }
}
