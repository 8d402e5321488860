package dev.mortise.api;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a setting; {@link Registry#setting} gives its value.
 *
 * @param name in lower case, with hyphens
 * @param parser reads a value, or throws {@link IllegalArgumentException} with what is wrong
 * @param printer the reverse of the parser
 * @param mutable whether {@code CONFIG SET} may change it
 * @param aliases its other names
 * @param whyWithoutEffect null unless it is {@link #withoutEffect}
 * @param <T> the class of the value
 */
public record Setting<T>(
        String name,
        T defaultValue,
        Function<String, T> parser,
        Function<T, String> printer,
        boolean mutable,
        List<String> aliases,
        @Nullable String whyWithoutEffect) {
    private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,19})([kmg]?)(b?)");

    /** A setting of any class. The parser throws {@link IllegalArgumentException} with what is wrong. */
    public static <T> Setting<T> of(
            String name, T defaultValue, Function<String, T> parser, Function<T, String> printer) {
        return new Setting<>(name, defaultValue, parser, printer, true, List.of(), null);
    }

    /** A setting that takes any text. */
    public static Setting<String> text(String name, String defaultValue) {
        return of(name, defaultValue, text -> text, text -> text);
    }

    /** A setting that is {@code yes} or {@code no}. */
    public static Setting<Boolean> flag(String name, boolean defaultValue) {
        return of(name, defaultValue, Setting::parseFlag, value -> value ? "yes" : "no");
    }

    /** A setting that is an integer within bounds, both included. */
    public static Setting<Integer> integer(String name, int defaultValue, int min, int max) {
        return of(name, defaultValue, text -> parseInteger(text, min, max), String::valueOf);
    }

    /** A number of bytes, with an optional unit: {@code k} is 1,000 and {@code kb} is 1,024; likewise m and g. */
    public static Setting<Long> memory(String name, long defaultValue) {
        return memory(name, defaultValue, 0, Long.MAX_VALUE);
    }

    /** As {@link #memory(String, long)}, within bounds. */
    public static Setting<Long> memory(String name, long defaultValue, long min, long max) {
        return of(name, defaultValue, text -> within(parseMemory(text), min, max), String::valueOf);
    }

    /** One of the constants of an enum, spelled in lower case with hyphens. */
    public static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue) {
        List<E> choices = List.of(defaultValue.getDeclaringClass().getEnumConstants());
        return of(name, defaultValue, text -> parseChoice(text, choices), Setting::spell);
    }

    /** The same setting, which only the config file and the command line can set. */
    public Setting<T> startupOnly() {
        return new Setting<>(name, defaultValue, parser, printer, false, aliases, whyWithoutEffect);
    }

    /** The same setting, which answers to one more name wherever it can be set or read. */
    public Setting<T> alias(String alias) {
        List<String> more = Stream.concat(aliases.stream(), Stream.of(alias)).toList();
        return new Setting<>(name, defaultValue, parser, printer, mutable, more, whyWithoutEffect);
    }

    /** The same setting, with a further test of each new value, which throws as the parser does. */
    public Setting<T> checkedBy(Consumer<T> check) {
        Function<String, T> checking = parser.andThen(value -> {
            check.accept(value);
            return value;
        });
        return new Setting<>(name, defaultValue, checking, printer, mutable, aliases, whyWithoutEffect);
    }

    /**
     * Marks a setting of Redis that has no counterpart here, and exists so that Redis's config files and tools work. Its
     * value is checked, kept and shown, and each time that it is set the server's log says that this does nothing.
     *
     * @param reason ends the sentence "The setting has no effect: ..."
     */
    public Setting<T> withoutEffect(String reason) {
        return new Setting<>(name, defaultValue, parser, printer, mutable, aliases, reason);
    }

    /** Its name, and then its aliases. */
    public List<String> names() {
        return Stream.concat(Stream.of(name), aliases.stream()).toList();
    }

    private static boolean parseFlag(String text) {
        if (!text.equalsIgnoreCase("yes") && !text.equalsIgnoreCase("no")) {
            throw new IllegalArgumentException("argument must be 'yes' or 'no'");
        }
        return text.equalsIgnoreCase("yes");
    }

    private static int parseInteger(String text, int min, int max) {
        if (!Numbers.isLong(Bytes.of(text))) {
            throw new IllegalArgumentException("argument couldn't be parsed into an integer");
        }
        return (int) within(Long.parseLong(text), min, max);
    }

    private static long within(long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException("argument must be between " + min + " and " + max + " inclusive");
        }
        return value;
    }

    private static long parseMemory(String text) {
        Matcher parts = MEMORY.matcher(text);
        if (parts.matches()) {
            int power = parts.group(2).isEmpty()
                    ? 0
                    : 1 + "kmg".indexOf(parts.group(2).toLowerCase(Locale.ROOT));
            BigInteger unit =
                    BigInteger.valueOf(parts.group(3).isEmpty() ? 1000 : 1024).pow(power);
            BigInteger bytes = new BigInteger(parts.group(1)).multiply(unit);
            if (bytes.bitLength() < Long.SIZE) {
                return bytes.longValue();
            }
        }
        throw new IllegalArgumentException("argument must be a memory value");
    }

    private static <E extends Enum<E>> E parseChoice(String text, List<E> choices) {
        return choices.stream()
                .filter(choice -> spell(choice).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("argument(s) must be one of the following: "
                        + choices.stream().map(Setting::spell).collect(Collectors.joining(", "))));
    }

    private static String spell(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
