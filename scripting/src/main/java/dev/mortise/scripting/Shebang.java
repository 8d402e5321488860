package dev.mortise.scripting;

import dev.mortise.api.Bytes;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first line of a script, such as {@code #!lua flags=no-writes}.
 *
 * @param body the rest, from the line break on, so that its lines keep their numbers
 */
record Shebang(String engine, List<String> options, Bytes body) {
    static boolean starts(Bytes source) {
        return source.length() >= 2 && source.get(0) == '#' && source.get(1) == '!';
    }

    /** Returns null if the line has no end. */
    static @Nullable Shebang of(Bytes source) {
        int end = IntStream.range(0, source.length())
                .filter(i -> source.get(i) == '\n')
                .findFirst()
                .orElse(-1);
        if (end < 0) {
            return null;
        }
        List<String> words = List.of(
                source.slice(0, end).toString().replaceAll("[\"']", "").strip().split("\\s+"));
        return new Shebang(
                words.getFirst().substring(2), words.subList(1, words.size()), source.slice(end, source.length()));
    }
}
