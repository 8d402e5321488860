package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.api.CommandException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whatever a command is given, it replies. If that is an error, it is a meant one, and no value has changed. */
class CommandFuzzTest {
    private static final int CALLS_PER_COMMAND = Integer.getInteger("fuzz.calls", 400);

    /** They end the server or the connection, wait, or would have it reach out. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "shutdown|quit|reset|hello|multi|replicaof|slaveof|wait.*|[ps]?subscribe|client\\|pause|config\\|set|acl\\|(setuser|deluser)|module\\|.*load.*");

    private static final List<String> SET_UP = List.of(
            "FLUSHALL",
            "SET string 12",
            "RPUSH list a b 3",
            "HSET hash a 1 b x",
            "SADD set a 1 2",
            "ZADD zset 1 a 2 b",
            "GEOADD geo 13 52 a",
            "PFADD hll a",
            "XADD stream 1-1 a b",
            "XGROUP CREATE stream a 0",
            "XREADGROUP GROUP a b STREAMS stream >");
    private static final List<String> KEYS =
            List.of("string", "list", "hash", "set", "zset", "geo", "hll", "stream", "absent");
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "1",
            "2",
            "3",
            "-1",
            "-2",
            "64",
            "2147483647",
            "2147483648",
            "-2147483649",
            "9223372036854775807",
            "-9223372036854775808",
            "1.5",
            "inf",
            "-inf",
            "nan",
            "1e308",
            "");
    private static final List<String> TEXTS = List.of(
            "a",
            "a",
            "b",
            "",
            "*",
            "-",
            "+",
            "(1",
            "[a",
            "$",
            ">",
            "1-1",
            "0-0",
            "18446744073709551615-18446744073709551615",
            "u8",
            "i64",
            "#1",
            "km",
            "\0\r\n",
            "[^",
            "return 1");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @AutoClose
    final Mortise db = Mortise.builder().set("proto-max-bulk-len", "1mb").start();

    @Test
    void everyCommandSurvivesItsOwnSyntaxWithOddValues() {
        Map<String, Map<?, ?>> commands = new TreeMap<>();
        collect((Map<?, ?>) db.callText("COMMAND", "DOCS"), commands);
        commands.keySet().removeIf(LEFT_OUT.asMatchPredicate());
        assertTrue(commands.size() > 300);
        assertAll(commands.entrySet().stream().map(command -> () -> fuzz(command.getKey(), command.getValue())));
    }

    private static void collect(Map<?, ?> documented, Map<String, Map<?, ?>> commands) {
        documented.forEach((name, value) -> {
            commands.put((String) name, (Map<?, ?>) value);
            if (((Map<?, ?>) value).get("subcommands") instanceof Map<?, ?> subcommands) {
                collect(subcommands, commands);
            }
        });
    }

    private void fuzz(String name, Map<?, ?> documentation) {
        List<Object> before = null;
        for (int call = 0; call < CALLS_PER_COMMAND; call++) {
            if (before == null) {
                db.call("SELECT", 0);
                SET_UP.forEach(command -> db.call((Object[]) command.split(" ")));
                before = values();
            }
            List<Object> words = new ArrayList<>(List.of(name.split("\\|")));
            int nameLength = words.size();
            drawAll(documentation, words);
            if (random.nextInt(5) == 0 && words.size() > nameLength) {
                words.set(random.nextInt(nameLength, words.size()), pick(random.nextBoolean() ? NUMBERS : TEXTS));
            }
            String error = run(words);
            assertFalse(
                    error != null && error.matches("(?s).*(command failed|java\\.|MISCONF).*"),
                    () -> words + ": " + error);
            List<Object> after = values();
            assertTrue(
                    error == null || before.equals(after) || name.startsWith("eval"),
                    () -> words + " changed a value, and failed with " + error);
            before = before.equals(after) ? before : null;
        }
    }

    /** Returns the error, if any. In a transaction no command blocks. */
    private String run(List<Object> words) {
        db.call("MULTI");
        try {
            db.call(words.toArray());
        } catch (CommandException refusal) {
            db.call("DISCARD");
            return refusal.getMessage();
        }
        if (words.getFirst().equals("exec") || words.getFirst().equals("discard")) {
            return null;
        }
        return ((List<?>) db.call("EXEC"))
                .stream()
                        .filter(CommandException.class::isInstance)
                        .map(error -> ((CommandException) error).getMessage())
                        .findAny()
                        .orElse(null);
    }

    private List<Object> values() {
        return KEYS.stream()
                .<Object>map(key -> Arrays.asList(db.call("DUMP", key), db.call("PEXPIRETIME", key)))
                .toList();
    }

    private void drawAll(Map<?, ?> holder, List<Object> words) {
        if (holder.get("arguments") instanceof List<?> arguments) {
            arguments.forEach(argument -> draw((Map<?, ?>) argument, words));
        }
    }

    private void draw(Map<?, ?> argument, List<Object> words) {
        String flags = String.valueOf(argument.get("flags"));
        int times = flags.contains("optional") && random.nextInt(3) > 0
                ? 0
                : flags.contains("multiple") ? 1 + random.nextInt(2) : 1;
        for (int i = 0; i < times; i++) {
            if (argument.get("token") != null && (i == 0 || flags.contains("multiple_token"))) {
                words.add(argument.get("token"));
            }
            switch ((String) argument.get("type")) {
                case "pure-token" -> {}
                case "block" -> drawAll(argument, words);
                case "oneof" -> draw((Map<?, ?>) pick((List<?>) argument.get("arguments")), words);
                case "key" -> words.add(pick(KEYS));
                case "integer", "double", "unix-time" -> words.add(pick(NUMBERS));
                default -> words.add(pick(random.nextInt(3) == 0 ? NUMBERS : TEXTS));
            }
        }
    }

    private Object pick(List<?> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
