package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.SafeEncoder;

/** Runs the manual's recipes. */
class RecipesTest {
    private static final Pattern EXCHANGE = Pattern.compile("(?m)^> (.*)\\R(.*)$");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    static Stream<Named<String>> recipes() throws IOException {
        return Stream.of(Files.readString(Repository.ROOT.resolve("docs/recipes.md"))
                        .split("(?m)^## ", -1))
                .skip(1)
                .map(section -> Named.of(section.lines().findFirst().orElseThrow(), section));
    }

    @ParameterizedTest
    @MethodSource("recipes")
    void givesTheRepliesShown(String recipe) {
        List<MatchResult> exchanges = EXCHANGE.matcher(recipe).results().toList();
        assertFalse(exchanges.isEmpty());
        try (Jedis jedis =
                new Jedis(Sandbox.LOOPBACK, sandbox.embedded(Mortise.builder()).port())) {
            for (MatchResult exchange : exchanges) {
                String[] words = exchange.group(1).split(" ", -1);
                Object reply =
                        jedis.sendCommand(() -> words[0].getBytes(UTF_8), Arrays.copyOfRange(words, 1, words.length));
                assertEquals(exchange.group(2), SafeEncoder.encodeObject(reply).toString(), exchange.group(1));
            }
        }
    }
}
