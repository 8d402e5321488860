package dev.mortise.api;

import java.util.Locale;

/**
 * The source of some functions.
 *
 * @param engine what runs it, such as {@code LUA}
 */
public record FunctionLibrary(Bytes name, String engine, Bytes code) {
    private static final String NAME_OPTION = "name=";

    /** Reads the first line, which is like {@code #!lua name=cart}, or throws {@link MalformedDataException} with Redis's words. */
    public static FunctionLibrary of(Bytes code) {
        Shebang shebang = Shebang.of(code);
        if (shebang == null) {
            throw new MalformedDataException(
                    Shebang.starts(code) ? "Invalid library metadata" : "Missing library metadata");
        }
        for (String option : shebang.options()) {
            if (!option.toLowerCase(Locale.ROOT).startsWith(NAME_OPTION)) {
                throw new MalformedDataException("Invalid metadata value given: " + option);
            }
        }
        if (shebang.options().size() != 1) {
            throw new MalformedDataException(
                    shebang.options().isEmpty()
                            ? "Library name was not given"
                            : "Invalid metadata value, name argument was given multiple times");
        }
        String name = shebang.options().getFirst().substring(NAME_OPTION.length());
        checkName(name);
        return new FunctionLibrary(Bytes.of(name), shebang.engine().toUpperCase(Locale.ROOT), code.copy());
    }

    /** Throws {@link MalformedDataException} unless it can name a library or a function. */
    public static void checkName(String name) {
        if (!name.matches("\\w+")) {
            throw new MalformedDataException(
                    "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long");
        }
    }
}
