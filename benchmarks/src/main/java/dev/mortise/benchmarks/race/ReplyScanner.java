package dev.mortise.benchmarks.race;

import java.nio.ByteBuffer;

/**
 * Counts the RESP2 replies on one connection without decoding them.
 *
 * <p>It can stop after any byte and keeps no input, so connections share one read buffer whatever the size of a reply.
 * Bulk strings are stepped over unread. Nesting needs no stack: an array adds its elements to the values that the
 * current reply still lacks.
 */
final class ReplyScanner {
    // What the next byte belongs to.
    private static final int TYPE = 0;
    private static final int BULK_LENGTH = 1;
    private static final int ARRAY_LENGTH = 2;
    private static final int BULK_BODY = 3;
    private static final int REST_OF_LINE = 4;
    private static final int ERROR_MESSAGE = 5;

    private final StringBuilder error = new StringBuilder();
    private int state = TYPE;
    /** The length read so far, or in a bulk string's body the bytes left. */
    private int length;

    private long missingValues = 1;

    /**
     * Scans the first {@code end} bytes, and returns how many replies ended among them.
     *
     * @throws RaceException on an error reply, at any depth, or a type that RESP2 does not have
     */
    int scan(ByteBuffer input, int end) {
        int replies = 0;
        int at = 0;
        while (at < end) {
            if (state == TYPE) {
                state = stateAfter(input.get(at++));
            }
            if (state == BULK_LENGTH || state == ARRAY_LENGTH) {
                at = readLength(input, at, end);
            }
            at = switch (state) {
                case BULK_BODY -> skipBody(at, end);
                case REST_OF_LINE -> skipLine(input, at, end);
                case ERROR_MESSAGE -> readError(input, at, end);
                default -> at;
            };
            if (state == TYPE && --missingValues == 0) {
                missingValues = 1;
                replies++;
            }
        }
        return replies;
    }

    private static int stateAfter(byte type) {
        return switch (type) {
            case '$' -> BULK_LENGTH;
            case '*' -> ARRAY_LENGTH;
            case '+', ':' -> REST_OF_LINE;
            case '-' -> ERROR_MESSAGE;
            default -> throw new RaceException("not a RESP2 reply: it starts with byte " + (type & 0xff));
        };
    }

    private int readLength(ByteBuffer input, int at, int end) {
        while (at < end) {
            byte next = input.get(at++);
            if (next >= '0') {
                length = length * 10 + (next - '0');
            } else if (next == '\n') {
                endHeader();
                break;
            } else if (next == '-') {
                state = REST_OF_LINE; // A null has no body.
                break;
            }
        }
        return at;
    }

    private void endHeader() {
        if (state == BULK_LENGTH) {
            length += 2; // The CRLF after the body.
            state = BULK_BODY;
        } else {
            missingValues += length;
            length = 0;
            state = TYPE;
        }
    }

    private int skipBody(int at, int end) {
        int skipped = Math.min(length, end - at);
        length -= skipped;
        if (length == 0) {
            state = TYPE;
        }
        return at + skipped;
    }

    private int skipLine(ByteBuffer input, int at, int end) {
        while (at < end) {
            if (input.get(at++) == '\n') {
                state = TYPE;
                break;
            }
        }
        return at;
    }

    private int readError(ByteBuffer input, int at, int end) {
        while (at < end) {
            byte next = input.get(at++);
            if (next == '\r') {
                throw new RaceException("error reply: " + error);
            }
            error.append((char) (next & 0xff));
        }
        return at;
    }
}
