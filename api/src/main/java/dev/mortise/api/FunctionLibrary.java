package dev.mortise.api;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The source of some functions.
 *
 * @param engine what runs it, such as {@code LUA}
 */
public record FunctionLibrary(Bytes name, String engine, Bytes code) {
    private static final Pattern FIRST_LINE = Pattern.compile("#!(\\S+)[^\\n]*?\\s(?i:name)=(\\w+)");

    /** A name has only letters, digits and underscores, so quotes and escapes can do no more than spell those. */
    private static final Pattern QUOTING = Pattern.compile("\\\\x(\\p{XDigit}{2})|[\"'\\\\]");

    /** Reads the first line, which is like {@code #!lua name=cart}, or throws {@link MalformedDataException}. */
    public static FunctionLibrary of(Bytes code) {
        String start = QUOTING.matcher(
                        code.slice(0, Math.min(code.length(), 1024)).toString())
                .replaceAll(match -> match.group(1) == null
                        ? ""
                        : Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
        Matcher line = FIRST_LINE.matcher(start);
        if (!line.lookingAt()) {
            throw new MalformedDataException("the first line of a function library does not name it");
        }
        return new FunctionLibrary(Bytes.of(line.group(2)), line.group(1).toUpperCase(Locale.ROOT), code.copy());
    }
}
