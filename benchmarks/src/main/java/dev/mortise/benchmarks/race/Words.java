package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.random.RandomGenerator;

/** Keys and values for command generators. */
final class Words {
    private static final int KEY_BYTES = 16;

    private Words() {}

    /** A key of 16 bytes, such as {@code key:000000000042}. */
    static String key(String prefix, int number) {
        String digits = Integer.toString(number);
        return prefix + "0".repeat(KEY_BYTES - prefix.length() - digits.length()) + digits;
    }

    /** Random letters, which no server can store as a number or share between keys. */
    static String letters(int length, RandomGenerator random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) ('a' + (bytes[i] & 0xff) % 26);
        }
        return new String(bytes, ISO_8859_1);
    }

    /** The blank-separated words of all the phrases. */
    static List<String> words(String... phrases) {
        return List.of(String.join(" ", phrases).split(" ", -1));
    }
}
