package dev.mortise.tests.differential;

import java.util.List;

/** The commands of a type, and what Redis leaves unspecified in their replies. */
interface Family {
    static List<Family> all() {
        return List.of(
                new StringFamily(),
                new BitmapFamily(),
                new HyperLogLogFamily(),
                new ListFamily(),
                new SetFamily(),
                new HashFamily(),
                new SortedSetFamily(),
                new GeoFamily(false),
                new StreamFamily(),
                new SortFamily(),
                new TransactionFamily());
    }

    /** A command that is mostly valid. The harness adds mistakes. */
    List<String> draw(Dice dice);

    /** Commands that start a script, such as settings. */
    default List<List<String>> setUp(Dice dice) {
        return List.of();
    }

    /** Commands that end a script, such as those that leave a transaction. */
    default List<List<String>> finish() {
        return List.of();
    }

    /** Commands that show all of a key. */
    List<List<String>> inspect(String key);

    /** False for a command whose effect Redis leaves open, after which the two states could not be compared. */
    default boolean isPredictable(List<String> command) {
        return true;
    }

    /** Compares two replies that are not equal, and of which neither is an error. */
    default boolean agree(List<String> command, Object redis, Object mortise) {
        return false;
    }
}
