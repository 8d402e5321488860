package dev.mortise.api;

import org.jspecify.annotations.Nullable;

/**
 * Writes a command's one reply, in the protocol that the client speaks. A RESP2 client gets the usual stand-in for a
 * RESP3 type. A collection is a header followed by that many replies.
 */
public interface Reply {
    /** The status {@code OK}. */
    default void ok() {
        status("OK");
    }

    /** A short line of text. Line breaks become spaces. */
    void status(String text);

    /** An error as part of a collection. To fail the whole command, throw {@link CommandException}. */
    void error(String message);

    /** An integer. */
    void integer(long value);

    /** The integer 1 or 0, which is how Redis's commands say yes and no. */
    default void integer(boolean value) {
        integer(value ? 1 : 0);
    }

    /** A boolean; in RESP2, the integer 1 or 0. */
    void bool(boolean value);

    /** A double; in RESP2, its text. */
    void decimal(double value);

    /** As {@link #decimal(double)}, for a number that is printed already, perhaps with more digits than a double has. */
    void decimal(Bytes digits);

    /** An integer of any size; in RESP2, its text. */
    default void bigNumber(String digits) {
        text(digits);
    }

    /** A string of part of an array. */
    void bulk(byte[] array, int offset, int length);

    /** A string, or nil for null. */
    default void bulk(@Nullable Bytes bytes) {
        if (bytes == null) {
            nil();
        } else {
            bulk(bytes.array(), bytes.offset(), bytes.length());
        }
    }

    /** A string in UTF-8, or nil for null. */
    default void text(@Nullable String text) {
        bulk(text == null ? null : Bytes.of(text));
    }

    /** Text that a client should show as it is, like that of {@code INFO}. */
    void verbatim(String text);

    /** The absent value. */
    void nil();

    /** The nil that stands for a missing collection in RESP2. */
    void nilArray();

    /** An array, followed by its elements. */
    void array(int length);

    /** A set; in RESP2, an array. */
    void set(int size);

    /** A map, followed by each key and its value; in RESP2, a flat array. */
    void map(int pairs);

    /** A message that no command asked for; in RESP2, an array. */
    void push(int length);

    /** Starts an array of unknown length, which holds the replies up to {@link #endArray}. */
    void beginArray();

    /** Ends the innermost {@link #beginArray}. */
    void endArray();

    /** 2 or 3, for the few replies whose shape differs between RESP2 and RESP3. */
    int protocol();
}
