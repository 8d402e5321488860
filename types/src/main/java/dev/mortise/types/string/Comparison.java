package dev.mortise.types.string;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test of a string against a given one, or against a given digest. */
enum Comparison {
    IFEQ,
    IFNE,
    IFDEQ,
    IFDNE;

    static final String SYNTAX = "IFEQ ifeq-value|IFNE ifne-value|IFDEQ ifdeq-digest|IFDNE ifdne-digest";

    private static final int DIGEST_LENGTH = 16;
    private static final List<Comparison> ALL = List.of(values());

    static @Nullable Comparison named(Bytes word) {
        for (Comparison comparison : ALL) {
            if (word.is(comparison.name())) {
                return comparison;
            }
        }
        return null;
    }

    /** The 64-bit XXH3 in hexadecimal. */
    static String digest(Bytes value) {
        return HexFormat.of()
                .toHexDigits(Hashing.xxh3_64().hashBytesToLong(value.array(), value.offset(), value.length()));
    }

    /** An absent string equals nothing. */
    boolean holds(@Nullable Bytes value, Bytes given) {
        boolean wantsEqual = this == IFEQ || this == IFDEQ;
        if (value == null) {
            return !wantsEqual;
        }
        if (this == IFEQ || this == IFNE) {
            return value.equals(given) == wantsEqual;
        }
        if (given.length() != DIGEST_LENGTH) {
            throw new CommandException("ERR must be exactly " + DIGEST_LENGTH + " hexadecimal characters");
        }
        return given.is(digest(value)) == wantsEqual;
    }
}
