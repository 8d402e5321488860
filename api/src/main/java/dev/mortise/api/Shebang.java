package dev.mortise.api;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first line of a script or a function library, such as {@code #!lua flags=no-writes}.
 *
 * @param body the rest, from the line break on, so that its lines keep their numbers
 */
public record Shebang(String engine, List<String> options, Bytes body) {
    /** Options have only letters, digits and a few signs, so quotes and escapes can do no more than spell those. */
    private static final Pattern QUOTING = Pattern.compile("\\\\x(\\p{XDigit}{2})|[\"'\\\\]");

    /** Whether some source starts like one. */
    public static boolean starts(Bytes source) {
        return source.length() >= 2 && source.get(0) == '#' && source.get(1) == '!';
    }

    /** Returns null if there is none, or if its line has no end. */
    public static @Nullable Shebang of(Bytes source) {
        int end = starts(source)
                ? IntStream.range(0, source.length())
                        .filter(i -> source.get(i) == '\n')
                        .findFirst()
                        .orElse(-1)
                : -1;
        if (end < 0) {
            return null;
        }
        String line = QUOTING.matcher(source.slice(0, end).toString())
                .replaceAll(match -> match.group(1) == null
                        ? ""
                        : Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
        List<String> words = List.of(line.strip().split("\\s+"));
        return new Shebang(
                words.getFirst().substring(2), words.subList(1, words.size()), source.slice(end, source.length()));
    }
}
