package dev.mortise.api;

import java.util.Locale;

/** Collects the lines of a section of {@code INFO}. */
@FunctionalInterface
public interface InfoFields {
    /** Adds the line {@code name:value}. A boolean prints as 0 or 1. */
    void add(String name, Object value);

    /** Adds a size, and then {@code name_human} with the same size in a form such as {@code 1.50M}. */
    default void addBytes(String name, long bytes) {
        int power = bytes < 1024 ? 0 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        String number = power == 0
                ? Long.toString(bytes)
                : String.format(Locale.ROOT, "%.2f", (double) bytes / (1L << (10 * power)));
        add(name, bytes);
        add(name + "_human", number + "BKMGTPE".charAt(power));
    }
}
