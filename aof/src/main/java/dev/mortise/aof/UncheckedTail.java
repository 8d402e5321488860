package dev.mortise.aof;

import dev.mortise.api.Bytes;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import io.netty.buffer.Unpooled;

/** Tells a command that a crash has cut short from one whose damaged length reaches past the end of the file. */
final class UncheckedTail {
    /** Each try reads the rest of the file. */
    private static final int MAX_TRIES = 16;

    private UncheckedTail() {}

    /** Whether the bytes from an unfinished command to the end of the file hold a batch's header, or end in a whole command. */
    static boolean holdsLaterWrites(Bytes rest) {
        int tries = 0;
        for (int at = rest.length() - 1; at > 0; at--) {
            if (rest.get(at - 1) == '\n'
                    && (startsHeader(rest, at)
                            || (rest.get(at) == '*' && tries++ < MAX_TRIES && isOneCommand(rest, at)))) {
                return true;
            }
        }
        return false;
    }

    private static boolean startsHeader(Bytes rest, int at) {
        return rest.get(at) == '#'
                && rest.length() - at >= BatchHeader.SIZE
                && BatchHeader.parseFields(rest.slice(at, at + BatchHeader.SIZE - 2)) != null;
    }

    private static boolean isOneCommand(Bytes rest, int at) {
        RequestParser parser = RequestParser.forLog();
        try {
            parser.feed(Unpooled.wrappedBuffer(rest.array(), rest.offset() + at, rest.length() - at));
            return parser.next() != null && parser.buffered() == 0;
        } catch (ProtocolException notACommand) {
            return false;
        }
    }
}
