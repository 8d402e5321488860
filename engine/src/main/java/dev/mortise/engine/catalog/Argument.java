package dev.mortise.engine.catalog;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One element of a command's syntax, in the terms of {@code COMMAND DOCS}.
 *
 * @param token the fixed word that comes before the argument, or that is all of it
 */
public record Argument(
        String name, Kind kind, @Nullable String token, boolean optional, boolean multiple, List<Argument> children) {
    /** What an argument is. */
    public enum Kind {
        KEY,
        STRING,
        INTEGER,
        DOUBLE,
        PATTERN,
        UNIX_TIME,
        PURE_TOKEN,
        ONEOF,
        BLOCK;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static Argument of(String name, Kind kind) {
        return new Argument(name, kind, null, false, false, List.of());
    }

    Argument withToken(String newToken) {
        return new Argument(name, kind, newToken, optional, multiple, children);
    }

    Argument asOptional() {
        return new Argument(name, kind, token, true, multiple, children);
    }

    Argument repeated() {
        return new Argument(name, kind, token, optional, true, children);
    }

    /** The fewest words that the argument takes. */
    int minWords() {
        return optional ? 0 : minWordsIfPresent();
    }

    int minWordsIfPresent() {
        int words = switch (kind) {
            case PURE_TOKEN -> 0;
            case BLOCK -> minWords(children);
            case ONEOF -> children.stream().mapToInt(Argument::minWords).min().orElseThrow();
            default -> 1;
        };
        return words + (token == null ? 0 : 1);
    }

    static int minWords(List<Argument> arguments) {
        return arguments.stream().mapToInt(Argument::minWords).sum();
    }

    /** Whether these arguments always take the same number of words. */
    static boolean haveFixedWidth(List<Argument> arguments) {
        return arguments.stream().allMatch(Argument::hasFixedWidth);
    }

    private boolean hasFixedWidth() {
        boolean choicesAgree = kind != Kind.ONEOF
                || children.stream().mapToInt(Argument::minWords).distinct().count() == 1;
        return !optional && !multiple && choicesAgree && haveFixedWidth(children);
    }

    /** The argument as a help text shows it. */
    String usage() {
        String body = switch (kind) {
            case PURE_TOKEN -> "";
            case BLOCK -> children.stream().map(Argument::usage).collect(Collectors.joining(" "));
            case ONEOF -> children.stream().map(Argument::usage).collect(Collectors.joining("|"));
            default -> "<" + name + ">";
        };
        String grouped = kind == Kind.ONEOF && (token != null || !optional) ? "(" + body + ")" : body;
        String text = ((token == null ? "" : token + " ") + grouped).strip() + (multiple ? " ..." : "");
        return optional ? "[" + text + "]" : text;
    }
}
