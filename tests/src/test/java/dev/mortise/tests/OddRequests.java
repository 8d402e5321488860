package dev.mortise.tests;

import dev.mortise.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Seeded requests that follow the syntax in the command table, with odd values. */
final class OddRequests {
    /** What an error says when no handler has meant it. */
    static final Pattern INTERNAL_ERROR = Pattern.compile("command failed|java\\.|MISCONF");

    static final List<String> KEYS = List.of("string", "list", "hash", "set", "zset", "geo", "hll", "stream", "absent");
    static final List<String> NUMBERS = List.of(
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
    static final List<String> TEXTS = List.of(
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
    private final Map<String, Map<?, ?>> commands = new TreeMap<>();

    OddRequests(Client client) {
        collect((Map<?, ?>) client.callText("COMMAND", "DOCS"));
    }

    private void collect(Map<?, ?> documented) {
        documented.forEach((name, value) -> {
            commands.put((String) name, (Map<?, ?>) value);
            if (((Map<?, ?>) value).get("subcommands") instanceof Map<?, ?> subcommands) {
                collect(subcommands);
            }
        });
    }

    /** A subcommand's is {@code client|pause}. */
    Set<String> commandNames() {
        return commands.keySet();
    }

    List<Object> next(String name) {
        List<Object> words = new ArrayList<>(List.of(name.split("\\|")));
        int nameLength = words.size();
        drawAll(commands.get(name), words);
        if (random.nextInt(5) == 0 && words.size() > nameLength) {
            words.set(random.nextInt(nameLength, words.size()), pick(random.nextBoolean() ? NUMBERS : TEXTS));
        }
        return words;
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
