package dev.mortise.engine.catalog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the notation that {@link dev.mortise.api.CommandBuilder#syntax} describes. */
final class SyntaxParser {
    private static final Pattern SYMBOL = Pattern.compile("\\.\\.\\.|[\\w:-]+|\\S");
    private static final Pattern TOKEN = Pattern.compile("[A-Z][A-Z0-9_-]*");
    private static final Pattern NAME = Pattern.compile("([a-z][\\w-]*)(?::(key|integer|double|pattern|unix-time))?");
    /** Tokens that are no words, with their names in {@code COMMAND DOCS}. */
    private static final Map<String, String> SIGNS =
            Map.of("=", "equal", "~", "approximately", "*", "automatic", "$", "last");

    private static final Set<String> SEQUENCE_ENDS = Set.of("|", "]", ">");

    private final String notation;
    private final ArrayDeque<String> symbols = new ArrayDeque<>();

    private SyntaxParser(String notation) {
        this.notation = notation;
        SYMBOL.matcher(notation).results().forEach(symbol -> symbols.add(symbol.group()));
    }

    static List<Argument> parse(String notation) {
        SyntaxParser parser = new SyntaxParser(notation);
        List<Argument> arguments = parser.sequence();
        if (!parser.symbols.isEmpty()) {
            throw parser.invalid("'" + parser.symbols.peek() + "' is outside brackets");
        }
        return arguments;
    }

    private List<Argument> sequence() {
        List<Argument> arguments = new ArrayList<>();
        while (!symbols.isEmpty() && !SEQUENCE_ENDS.contains(symbols.peek())) {
            Argument next = element();
            int last = arguments.size() - 1;
            String word = last >= 0 && isBareToken(arguments.get(last))
                    ? arguments.get(last).token()
                    : null;
            if (word != null && next.token() == null && !next.optional()) {
                arguments.set(last, next.withToken(word));
            } else {
                arguments.add(next);
            }
        }
        if (arguments.isEmpty()) {
            throw invalid("an argument is missing");
        }
        return arguments;
    }

    private static boolean isBareToken(Argument argument) {
        return argument.kind() == Argument.Kind.PURE_TOKEN && !argument.optional() && !argument.multiple();
    }

    private Argument element() {
        String symbol = symbols.remove();
        Argument argument = switch (symbol) {
            case "[" -> group("]").asOptional();
            case "<" -> group(">");
            default -> word(symbol);
        };
        return take("...") ? argument.repeated() : argument;
    }

    private Argument group(String closing) {
        List<Argument> choices = new ArrayList<>();
        do {
            choices.add(combine(Argument.Kind.BLOCK, sequence()));
        } while (take("|"));
        if (!take(closing)) {
            throw invalid("'" + closing + "' is missing");
        }
        return combine(Argument.Kind.ONEOF, choices);
    }

    private static Argument combine(Argument.Kind kind, List<Argument> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        String name = parts.stream().map(Argument::name).distinct().collect(Collectors.joining("-"));
        return new Argument(name, kind, null, false, false, List.copyOf(parts));
    }

    private Argument word(String symbol) {
        if (TOKEN.matcher(symbol).matches() || SIGNS.containsKey(symbol)) {
            return Argument.of(SIGNS.getOrDefault(symbol, symbol.toLowerCase(Locale.ROOT)), Argument.Kind.PURE_TOKEN)
                    .withToken(symbol);
        }
        Matcher name = NAME.matcher(symbol);
        if (!name.matches()) {
            throw invalid("'" + symbol + "' is neither a word in capitals nor name[:kind]");
        }
        String kind = name.group(2) == null ? "string" : name.group(2);
        return Argument.of(
                name.group(1),
                Argument.Kind.valueOf(kind.toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    private boolean take(String symbol) {
        boolean present = symbol.equals(symbols.peek());
        if (present) {
            symbols.remove();
        }
        return present;
    }

    private IllegalArgumentException invalid(String problem) {
        return new IllegalArgumentException("the syntax \"" + notation + "\" is invalid: " + problem);
    }
}
