package dev.mortise.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that {@code SCAN} and its relatives share: {@code cursor [MATCH pattern] [COUNT count]}.
 *
 * @param cursor 64 unsigned bits; 0 starts a scan
 * @param count about how many elements to look at
 */
public record ScanOptions(long cursor, @Nullable Bytes pattern, int count) {
    /** The notation of these arguments, for {@link CommandBuilder#syntax}. */
    public static final String SYNTAX = "cursor:integer [MATCH pattern:pattern] [COUNT count:integer]";

    private static final int DEFAULT_COUNT = 10;

    /** Reads a cursor, or ends the command with Redis's error. */
    public static long readCursor(Arguments args) {
        Bytes word = args.next();
        long plain = Numbers.parseOr(word, -1);
        if (plain >= 0) {
            return plain;
        }
        try {
            return Long.parseUnsignedLong(
                    word.length() > 64 ? "" : new String(word.toArray(), US_ASCII).stripLeading());
        } catch (NumberFormatException e) {
            throw new CommandException("ERR invalid cursor");
        }
    }

    /**
     * Reads the options after the cursor.
     *
     * @param otherOption reads an option of the command's own, and returns false if the next word is none
     */
    public static ScanOptions read(long cursor, Arguments args, BooleanSupplier otherOption) {
        Bytes pattern = null;
        long count = DEFAULT_COUNT;
        while (args.hasNext()) {
            if (args.nextIs("MATCH")) {
                pattern = args.next();
            } else if (args.nextIs("COUNT")) {
                count = args.nextLong();
                if (count < 1) {
                    throw CommandException.syntax();
                }
            } else if (!otherOption.getAsBoolean()) {
                throw args.nextIs("NOVALUES")
                        ? new CommandException("ERR NOVALUES option can only be used in HSCAN")
                        : CommandException.syntax();
            }
        }
        return new ScanOptions(cursor, pattern, (int) Math.min(count, Integer.MAX_VALUE));
    }

    /** Whether an element passes the pattern, if there is one. */
    public boolean matches(Bytes element) {
        return pattern == null || Glob.matches(pattern, element);
    }

    /** Replies with the cursor to go on from, which is 0 at the end, and the elements. */
    public static void reply(Reply reply, long nextCursor, List<Bytes> elements) {
        reply.array(2);
        reply.text(Long.toUnsignedString(nextCursor));
        reply.array(elements.size());
        elements.forEach(reply::bulk);
    }
}
