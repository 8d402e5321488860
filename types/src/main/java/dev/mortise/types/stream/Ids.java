package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import dev.mortise.api.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads IDs in the forms that commands take, or ends the command with Redis's error. */
final class Ids {
    private static final int MAX_LENGTH = 127;
    private static final long MAX_TENTH = Long.divideUnsigned(-1, 10);

    private Ids() {}

    /** {@code millis[-sequence]}. */
    static StreamId exact(Bytes word) {
        return orInvalid(exactOrNull(word));
    }

    static @Nullable StreamId exactOrNull(Bytes word) {
        return parse(word, 0);
    }

    static List<StreamId> exact(List<Bytes> words) {
        List<StreamId> ids = new ArrayList<>(words.size());
        for (int i = 0; i < words.size(); i++) {
            ids.add(exact(words.get(i)));
        }
        return ids;
    }

    /** Reads that many exact IDs. */
    static StreamId[] exact(Arguments args, int count) {
        StreamId[] ids = new StreamId[count];
        for (int i = 0; i < count; i++) {
            ids[i] = exact(args.next());
        }
        return ids;
    }

    /** An exact ID, {@code -} or {@code +}. */
    static StreamId position(Bytes word, long missingSequence) {
        return word.is("-") ? StreamId.MIN : word.is("+") ? StreamId.MAX : orInvalid(parse(word, missingSequence));
    }

    /** The first ID of an interval, which {@code (} opens. */
    static StreamId start(Bytes word) {
        if (!isOpen(word)) {
            return position(word, 0);
        }
        StreamId excluded = exact(word.slice(1, word.length()));
        if (excluded.isMax()) {
            throw new CommandException("ERR invalid start ID for the interval");
        }
        return excluded.next();
    }

    /** The last ID of an interval. */
    static StreamId end(Bytes word) {
        if (!isOpen(word)) {
            return position(word, -1);
        }
        StreamId excluded = orInvalid(parse(word.slice(1, word.length()), -1));
        if (excluded.isMin()) {
            throw new CommandException("ERR invalid end ID for the interval");
        }
        return excluded.previous();
    }

    /** Whether the word is {@code millis-*}. */
    static boolean lacksSequence(Bytes word) {
        int dash = dash(word);
        return dash == word.length() - 2 && word.get(dash + 1) == '*' && word.length() <= MAX_LENGTH;
    }

    private static boolean isOpen(Bytes word) {
        return word.length() > 1 && word.get(0) == '(';
    }

    private static StreamId orInvalid(@Nullable StreamId id) {
        if (id == null) {
            throw new CommandException("ERR Invalid stream ID specified as stream command argument");
        }
        return id;
    }

    private static @Nullable StreamId parse(Bytes word, long missingSequence) {
        if (word.length() > MAX_LENGTH) {
            return null;
        }
        int dash = dash(word);
        OptionalLong millis = number(word.slice(0, dash));
        OptionalLong sequence =
                dash == word.length() ? OptionalLong.of(missingSequence) : number(word.slice(dash + 1, word.length()));
        return millis.isPresent() && sequence.isPresent()
                ? new StreamId(millis.getAsLong(), sequence.getAsLong())
                : null;
    }

    /** The index of the first dash, or the length. */
    private static int dash(Bytes word) {
        int at = 0;
        while (at < word.length() && word.get(at) != '-') {
            at++;
        }
        return at;
    }

    /** Redis falls back on C's {@code strtoull}, which takes leading blanks, a sign and leading zeros. */
    private static OptionalLong number(Bytes text) {
        long plain = Numbers.parseOr(text, 0);
        if (plain != 0) {
            return plain > 0 ? OptionalLong.of(plain) : OptionalLong.empty();
        }
        int at = 0;
        while (at < text.length() && (text.get(at) == ' ' || (text.get(at) >= '\t' && text.get(at) <= '\r'))) {
            at++;
        }
        boolean negated = at < text.length() && text.get(at) == '-';
        if (negated || (at < text.length() && text.get(at) == '+')) {
            at++;
        }
        long value = 0;
        boolean valid = at < text.length();
        for (; valid && at < text.length(); at++) {
            int digit = text.get(at) - '0';
            valid = digit >= 0
                    && digit <= 9
                    && Long.compareUnsigned(value, digit <= 5 ? MAX_TENTH : MAX_TENTH - 1) <= 0;
            value = value * 10 + digit;
        }
        return valid ? OptionalLong.of(negated ? -value : value) : OptionalLong.empty();
    }
}
