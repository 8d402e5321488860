package dev.mortise.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mortise.Mortise;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Sandbox;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.SafeEncoder;

/** Runs the manual's recipes. */
class RecipesTest {
    private static final Pattern EXCHANGE = Pattern.compile("(?m)^> (.*)\\R(.*)$");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @TestFactory
    Stream<DynamicTest> givesTheRepliesShown(@FromManual("recipes.md: > ") List<Block> blocks) {
        Map<String, String> recipes =
                blocks.stream().collect(Collectors.toMap(Block::heading, Block::text, String::concat));
        return DynamicTest.stream(recipes.keySet().stream(), name -> name, name -> follow(recipes.get(name)));
    }

    private void follow(String recipe) {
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
