package dev.mortise.server.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.StartupException;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Catalog;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DirectiveParserTest {
    private static List<String> describe(List<Directive> directives) {
        return directives.stream()
                .map(directive -> directive.name() + directive.words())
                .toList();
    }

    @Test
    void aFileReadsTheSameHoweverItWasSaved() {
        String text = "\uFEFFPORT\t7000 \r\n\r\n  # it's a comment\r\nDir \"/my data\"\r\nsave ''";
        assertEquals(List.of("port[7000]", "dir[/my data]", "save[]"), describe(DirectiveParser.parseText(text, "f")));
    }

    @Test
    void unbalancedQuotesNameTheLine() {
        StartupException error =
                assertThrows(StartupException.class, () -> DirectiveParser.parseText("\ndir \"a", "f.conf"));
        assertEquals("line 2 of f.conf has unbalanced quotes", error.getMessage());
    }

    @Test
    void optionsTakeTheWordsUpToTheNextOption() {
        List<String> arguments = List.of("--bind", "127.0.0.1", "-::1", "--port=7000", "--save", "");
        assertEquals(
                List.of("bind[127.0.0.1, -::1]", "port[7000]", "save[]"),
                describe(DirectiveParser.parse(arguments).take(List.of("bind", "port", "save"))));
    }

    @Test
    void saveLinesAddUpUntilAnEmptyOne() {
        Configuration configuration =
                new Configuration(DirectiveParser.parseText("save 1 1\nsave \"\"\nsave 2 2\nsave 3 3", "f"));
        assertEquals(
                "2 2 3 3",
                new Catalog(configuration::apply)
                        .builtIns()
                        .setting(Setting.text("save", ""))
                        .get()
                        .strip());
    }

    @Test
    void anyTextIsParsedOrRefusedByName() {
        RandomGenerator random = new SplittableRandom(1);
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(12), 0, 12)
                    .mapToObj(n -> "a \"'\\x#\n\r\t\0\f".substring(n, n + 1))
                    .collect(Collectors.joining());
            try {
                assertTrue(DirectiveParser.parseText(text, "f").size()
                        <= text.lines().count());
            } catch (StartupException e) {
                assertTrue(e.getMessage().endsWith("unbalanced quotes"), text);
            }
        }
    }
}
