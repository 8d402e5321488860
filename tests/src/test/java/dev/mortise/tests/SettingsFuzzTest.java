package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.StartupException;
import dev.mortise.api.CommandException;
import dev.mortise.server.Server;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.DirectiveParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An odd setting or ACL rule is taken or clearly refused, and a refusal changes nothing. */
class SettingsFuzzTest {
    /** Its values would be looked up as hosts. */
    private static final String LEFT_OUT = "bind";

    private static final List<String> VALUES = List.of(
            "",
            "0",
            "-1",
            "2147483648",
            "9223372036854775807",
            "9223372036854775807gb",
            "101%",
            "1.5",
            "yes",
            "1 -1 x",
            "normal 1 x 1",
            "\0");

    private static final List<String> RULE_PARTS =
            List.of("+", "-", "@", "~", "%", "R", "W", "&", "(", ")", "#", "!", ">", "<", "|", "*", " ", "\0", "get");

    @AutoClose
    final Mortise db = Mortise.builder().start();

    @Test
    void aConfigFileIsReadOrRefused() {
        forEachSettingAndValue((name, value) -> {
            String line = name + " \"" + value.replace("\0", "\\x00") + "\"";
            try {
                Server.offline(new Configuration(DirectiveParser.parseText(line, "odd.conf")))
                        .close();
            } catch (StartupException refusal) {
                assertIsMeant(line, refusal);
            }
        });
    }

    @Test
    void configSetLeavesTheServerAbleToServe() {
        forEachSettingAndValue((name, value) -> {
            Map<?, ?> before = settings();
            if (isRefused("CONFIG", "SET", name, value)) {
                assertEquals(before, settings(), name + " " + value);
                return;
            }
            for (String write : List.of("SET", "RPUSH", "SADD", "PFADD")) {
                isRefused(write, write, "a");
            }
            isRefused("INFO", "all");
            db.call("CONFIG", "SET", name, before.get(name));
        });
    }

    @Test
    void aRefusedRuleLeavesTheUserAsItWas() {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        for (int i = 0; i < 5000; i++) {
            db.call("ACL", "SETUSER", "ada", "reset");
            Object before = db.callText("ACL", "GETUSER", "ada");
            List<Object> words = new ArrayList<>(List.of("ACL", "SETUSER", "ada", "on"));
            for (int rules = 1 + random.nextInt(2); rules > 0; rules--) {
                words.add(String.join(
                        "",
                        random.ints(random.nextInt(5), 0, RULE_PARTS.size())
                                .mapToObj(RULE_PARTS::get)
                                .toList()));
            }
            boolean refused = isRefused(words.toArray());
            assertEquals(refused, before.equals(db.callText("ACL", "GETUSER", "ada")), words::toString);
        }
    }

    private void forEachSettingAndValue(BiConsumer<String, String> check) {
        List<String> names = settings().keySet().stream()
                .map(String.class::cast)
                .filter(name -> !name.equals(LEFT_OUT))
                .toList();
        assertTrue(names.size() > 80);
        assertAll(names.stream().flatMap(name -> VALUES.stream().map(value -> () -> check.accept(name, value))));
    }

    private Map<?, ?> settings() {
        return (Map<?, ?>) db.callText("CONFIG", "GET", "*");
    }

    private boolean isRefused(Object... words) {
        try {
            db.call(words);
            return false;
        } catch (CommandException refusal) {
            assertIsMeant(List.of(words), refusal);
            return true;
        }
    }

    private static void assertIsMeant(Object input, Exception refusal) {
        String message = String.valueOf(refusal.getMessage());
        assertFalse(message.matches("(?s).*(command failed|java\\.|: null).*"), () -> input + ": " + message);
    }
}
