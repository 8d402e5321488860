package dev.mortise.testkit;

import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.spi.Request;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Commands and replies as text that is equal whenever they are. */
final class Transcript {
    static final String ARROW = " => ";

    private static final int MAX_SHOWN_LENGTH = 400;

    private Transcript() {}

    static String print(Request command) {
        return IntStream.range(0, command.size())
                .mapToObj(i -> word(command.word(i)))
                .collect(Collectors.joining(" "));
    }

    /** As {@code redis-cli} would take it. */
    private static String word(Bytes word) {
        StringBuilder text = new StringBuilder();
        for (byte b : word.toArray()) {
            text.append(
                    b < ' ' || b > '~' || b == '"' || b == '\\' || b == '>'
                            ? "\\x" + HexFormat.of().toHexDigits(b)
                            : (char) b);
        }
        return text.toString().matches("[\\w.:*+-]+") ? text.toString() : "\"" + text + "\"";
    }

    static String printReply(@Nullable Object reply) {
        return switch (reply) {
            case null -> "nil";
            case Bytes bytes -> word(bytes);
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> printReply(entry.getKey()) + ": " + printReply(entry.getValue()))
                        .sorted()
                        .collect(Collectors.joining(", ", "{", "}"));
            case Set<?> set ->
                set.stream().map(Transcript::printReply).sorted().collect(Collectors.joining(", ", "{", "}"));
            case List<?> list -> list.stream().map(Transcript::printReply).collect(Collectors.joining(", ", "[", "]"));
            case CommandException error ->
                "(error) " + error.getMessage().split(" ", 2)[0]; // The rest may name the key.
            default -> reply.toString();
        };
    }

    /** Fails with the first line that differs. */
    static void assertSame(String problem, List<String> before, List<String> after) {
        for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
            String expected = i < before.size() ? before.get(i) : "nothing";
            String actual = i < after.size() ? after.get(i) : "nothing";
            if (!expected.equals(actual)) {
                int from = Math.max(
                        0, Arrays.mismatch(expected.toCharArray(), actual.toCharArray()) - MAX_SHOWN_LENGTH / 2);
                throw new AssertionError(
                        problem + "\n  before: " + excerpt(expected, from) + "\n  after:  " + excerpt(actual, from)
                                + (expected.startsWith("DUMP")
                                        ? "\nIf equal values may be saved in different orders, override savesInFixedOrder()."
                                        : ""));
            }
        }
    }

    private static String excerpt(String line, int from) {
        int to = Math.min(line.length(), from + MAX_SHOWN_LENGTH);
        return (from == 0 ? "" : line.split(" ", 2)[0] + " ...")
                + line.substring(from, to)
                + (to < line.length() ? "..." : "");
    }
}
