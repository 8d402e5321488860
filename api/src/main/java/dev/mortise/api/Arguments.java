package dev.mortise.api;

import java.util.List;

/** A cursor over a command's arguments. It starts after the command's name. */
public interface Arguments {
    /** The command's name in lower case, as error messages spell it: {@code "set"} or {@code "config|get"}. */
    String command();

    /** The command's first word, as the client spelled it. */
    Bytes name();

    /** How many arguments have not been read. */
    int remaining();

    /** Whether an argument is left. */
    default boolean hasNext() {
        return remaining() > 0;
    }

    /**
     * Returns the argument that is {@code ahead} places from the next one, and stays in place.
     *
     * @throws CommandException a syntax error, if there is none
     */
    Bytes peek(int ahead);

    /**
     * Reads an argument. Its bytes never change, but they share an array with other requests: to keep it in a value,
     * keep a {@link Bytes#copy copy}.
     *
     * @throws CommandException a syntax error, if there is none
     */
    Bytes next();

    /** Reads the next argument if it is this word, in any letter case. */
    default boolean nextIs(String word) {
        boolean matches = hasNext() && peek(0).is(word);
        if (matches) {
            next();
        }
        return matches;
    }

    /** Reads an argument as UTF-8 text. */
    default String nextString() {
        return next().toString();
    }

    /** Reads an integer, or ends the command with Redis's error. */
    default long nextLong() {
        return Numbers.parseLong(next());
    }

    /** Reads an integer, or ends the command with the given error. */
    default long nextLong(String error) {
        Bytes word = next();
        if (!Numbers.isLong(word)) {
            throw new CommandException(error);
        }
        return Numbers.parseLong(word);
    }

    /** Reads a number, which may be infinite but is never NaN, or ends the command with Redis's error. */
    default double nextDouble() {
        return Numbers.parseDouble(next());
    }

    /** Reads a number, or ends the command with the given error. */
    default double nextDouble(String error) {
        Bytes word = next();
        try {
            return Numbers.parseDouble(word);
        } catch (CommandException notANumber) {
            throw new CommandException(error);
        }
    }

    /** Reads an integer that is at least {@code min}, or ends the command with the given error. */
    default long nextAtLeast(long min, String error) {
        long value = nextLong(error);
        if (value < min) {
            throw new CommandException(error);
        }
        return value;
    }

    /** Reads an integer within bounds, or ends the command with Redis's error. */
    default long nextBetween(long min, long max) {
        long value = nextLong();
        if (value < min || value > max) {
            throw new CommandException("ERR value is out of range, value must between " + min + " and " + max);
        }
        return value;
    }

    /** Reads a number of arguments, or ends the command with a syntax error if there are fewer. */
    default List<Bytes> next(long count) {
        if (count > remaining()) {
            throw CommandException.syntax();
        }
        Bytes[] words = new Bytes[(int) count];
        for (int i = 0; i < words.length; i++) {
            words[i] = next();
        }
        return List.of(words);
    }

    /** Reads the name of a constant in any letter case, or ends the command with a syntax error. */
    default <E extends Enum<E>> E nextChoice(Class<E> choices) {
        for (E choice : choices.getEnumConstants()) {
            if (nextIs(choice.name())) {
                return choice;
            }
        }
        throw CommandException.syntax();
    }

    /** Reads all that is left as integers. */
    default long[] remainingLongs() {
        long[] values = new long[remaining()];
        for (int i = 0; i < values.length; i++) {
            values[i] = nextLong();
        }
        return values;
    }

    /** Ends the command with a syntax error if an argument is left. */
    default void expectEnd() {
        if (hasNext()) {
            throw CommandException.syntax();
        }
    }
}
