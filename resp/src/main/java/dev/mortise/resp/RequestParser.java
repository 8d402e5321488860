package dev.mortise.resp;

import dev.mortise.api.BulkLimit;
import dev.mortise.api.Bytes;
import dev.mortise.api.Numbers;
import dev.mortise.api.spi.Request;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream of bytes into requests, however the stream is cut into pieces.
 *
 * <p>Input is copied once into a heap array, and requests are slices of it. Bytes are never overwritten: more input goes
 * behind them or into a new array. So a request stays valid for as long as anyone holds it. Memory follows the bytes
 * that have arrived, never an announced length, and no byte is parsed twice.
 */
public final class RequestParser {

    /** The most bytes before the line feed of an inline request, or of a line that holds a length. */
    public static final int MAX_LINE_LENGTH = 64 * 1024;

    /** The most unparsed input of a client: Redis's default for {@code client-query-buffer-limit}. */
    public static final int MAX_BUFFERED = 1024 * 1024 * 1024;

    // Before a client has authenticated.
    private static final int MAX_UNAUTHENTICATED_WORDS = 10;
    private static final int MAX_UNAUTHENTICATED_BULK_LENGTH = 16 * 1024;
    private static final int MAX_UNAUTHENTICATED_BUFFERED = 1024 * 1024;

    private static final int MAX_WORDS_ALLOCATED_AHEAD = 64;
    private static final int MAX_LEAP = 4 * 1024 * 1024;
    private static final int MIN_OWN_ARRAY = 16 * 1024;
    private static final int INCOMPLETE = Integer.MIN_VALUE;
    private static final int INVALID = INCOMPLETE + 1;
    private static final byte[] NO_BYTES = {};
    private static final int[] NO_SLICES = {};

    private final boolean fromClient;
    private int maxBuffered;
    private boolean unauthenticated;
    private int maxBulkLength;

    private byte[] data = NO_BYTES;
    private int start;
    private int cursor;
    private int end;

    // A request that has arrived in part. Offsets count from its start, so they survive a move to a new array.
    private int wordCount;
    private int wordsParsed;
    private int[] partialSlices = NO_SLICES;
    private long awaitedSize;
    /** A line that is still arriving has no end before this index. */
    private int searchedUpTo;

    /** A request that was parsed as soon as it was whole, and comes before what is in the array. */
    private @Nullable Request finished;

    private int finishedSize;

    private RequestParser(boolean fromClient, int maxBulkLength, int maxBuffered) {
        this.fromClient = fromClient;
        this.maxBulkLength = maxBulkLength;
        this.maxBuffered = maxBuffered;
    }

    /** Takes inline commands too, and applies Redis's default limits. */
    public static RequestParser forClient() {
        return new RequestParser(true, BulkLimit.SETTING.defaultValue().intValue(), MAX_BUFFERED);
    }

    /** Takes only arrays of strings, of any size that fits a Java array. */
    public static RequestParser forLog() {
        return new RequestParser(false, BulkLimit.MAX_ARRAY_LENGTH, BulkLimit.MAX_ARRAY_LENGTH);
    }

    /** Sets the most bytes of a word and of unparsed input, for all that is not yet parsed. A stranger's limits are much tighter. */
    public void limit(int bulkLength, int buffered, boolean isAuthenticated) {
        unauthenticated = !isAuthenticated;
        maxBulkLength = isAuthenticated ? bulkLength : MAX_UNAUTHENTICATED_BULK_LENGTH;
        maxBuffered = isAuthenticated ? buffered : MAX_UNAUTHENTICATED_BUFFERED;
    }

    /** Copies the readable bytes in. */
    public void feed(ByteBuf input) throws ProtocolException {
        long missing = awaitedSize - (end - start);
        if (fromClient
                && finished == null
                && wordCount - wordsParsed == 1
                && awaitedSize >= MIN_OWN_ARRAY
                && missing > 0
                && missing < input.readableBytes()) {
            // Making room for what follows would copy a large request once more.
            append(input, (int) missing);
            finishedSize = end - start;
            finished = next();
        }
        append(input, input.readableBytes());
    }

    private void append(ByteBuf input, int length) throws ProtocolException {
        if (length > data.length - end) {
            makeRoom(length);
        }
        input.readBytes(data, end, length);
        end += length;
    }

    private void makeRoom(int length) throws ProtocolException {
        int kept = end - start;
        long needed = (long) kept + length;
        if ((long) buffered() + length > maxBuffered) {
            throw new ProtocolException("more than " + maxBuffered + " bytes of requests are waiting");
        }
        // Doubling keeps a long request linear. Towards the end of a last word the steps are longer, and stop exactly
        // there.
        boolean inLastWord = wordCount - wordsParsed == 1 && awaitedSize >= needed;
        long doubled = inLastWord ? Math.min(awaitedSize, 2L * kept + Math.min(MAX_LEAP, 16 * needed)) : 2L * kept;
        byte[] larger = new byte[(int) Math.min(maxBuffered, Math.max(needed, doubled))];
        System.arraycopy(data, start, larger, 0, kept);
        data = larger;
        cursor -= start;
        searchedUpTo = Math.max(0, searchedUpTo - start);
        start = 0;
        end = kept;
    }

    /** The bytes that were fed and are not yet part of a returned request. */
    public int buffered() {
        return end - start + (finished == null ? 0 : finishedSize);
    }

    /** Returns the next request, or null until more has been fed. */
    public @Nullable Request next() throws ProtocolException {
        if (finished != null) {
            Request first = finished;
            finished = null;
            return first;
        }
        while (start < end) {
            int before = start;
            Request request = data[start] == '*' ? nextArray() : nextInline();
            if (start < end && (request != null || start == before)) {
                return request;
            }
            if (request != null) {
                release();
                return request;
            }
        }
        release();
        return null;
    }

    /** An idle connection keeps no input alive. */
    private void release() {
        data = NO_BYTES;
        start = cursor = end = searchedUpTo = 0;
    }

    /**
     * Takes a line that starts with {@code #}, which a log may have between requests, and returns it without its end.
     * Returns null if something else is next, or the line is not whole yet.
     */
    public @Nullable Bytes nextAnnotation() throws ProtocolException {
        return start < end && data[start] == '#' ? nextLine("annotation too long") : null;
    }

    /** Returns the next {@code length} buffered bytes without taking them. */
    public Bytes peek(int length) {
        Objects.checkFromIndexSize(start, length, end);
        return Bytes.wrap(data, start, length);
    }

    private @Nullable Request nextArray() throws ProtocolException {
        int[] slices = partialSlices;
        if (wordCount == 0) {
            int count = readLength("too big mbulk count string");
            if (count == INCOMPLETE) {
                return null;
            }
            if (count == INVALID || (count <= 0 && !fromClient)) {
                throw new ProtocolException("invalid multibulk length");
            }
            if (count <= 0) {
                start = cursor;
                return null;
            }
            if (unauthenticated && count > MAX_UNAUTHENTICATED_WORDS) {
                throw new ProtocolException("unauthenticated multibulk length");
            }
            wordCount = count;
            slices = new int[2 * Math.min(count, MAX_WORDS_ALLOCATED_AHEAD)];
        }
        for (; wordsParsed < wordCount; wordsParsed++) {
            if (2 * wordsParsed == slices.length) {
                slices = Arrays.copyOf(slices, 2 * Math.min(wordCount, slices.length));
            }
            if (!readWord(slices)) {
                partialSlices = slices;
                return null;
            }
        }
        if (partialSlices.length > 0) {
            partialSlices = NO_SLICES;
        }
        Request request = new Request(data, start, slices);
        start = cursor;
        wordCount = wordsParsed = 0;
        awaitedSize = 0;
        return request;
    }

    private boolean readWord(int[] slices) throws ProtocolException {
        int wordStart = cursor;
        if (wordStart == end) {
            return false;
        }
        if (data[wordStart] != '$') {
            throw new ProtocolException("expected '$', got '" + printable(data[wordStart]) + "'");
        }
        int length = readLength("too big bulk count string");
        if (length == INCOMPLETE) {
            return false;
        }
        if (length < 0 || length > maxBulkLength) {
            throw new ProtocolException(
                    unauthenticated && length > 0 ? "unauthenticated bulk length" : "invalid bulk length");
        }
        if (end - cursor - 2 < length) {
            awaitedSize = (long) cursor - start + length + 2;
            cursor = wordStart;
            return false;
        }
        if (data[cursor + length] != '\r' || data[cursor + length + 1] != '\n') {
            throw new ProtocolException("invalid CRLF in request");
        }
        slices[2 * wordsParsed] = cursor - start;
        slices[2 * wordsParsed + 1] = length;
        cursor += length + 2;
        return true;
    }

    /** Reads the number on the line at the cursor, after its type byte, and moves past the line. */
    private int readLength(String tooLong) throws ProtocolException {
        byte[] bytes = data;
        int at = cursor + 1;
        if (end - at >= 4) {
            // Nearly every length has one or two digits.
            int first = bytes[at] - '0';
            int second = bytes[at + 1] - '0';
            if (first >= 0 && first <= 9 && bytes[at + 1] == '\r' && bytes[at + 2] == '\n') {
                cursor = at + 3;
                return first;
            }
            if (first >= 1
                    && first <= 9
                    && second >= 0
                    && second <= 9
                    && bytes[at + 2] == '\r'
                    && bytes[at + 3] == '\n') {
                cursor = at + 4;
                return first * 10 + second;
            }
        }
        return readAnyLength(at, tooLong);
    }

    private int readAnyLength(int at, String tooLong) throws ProtocolException {
        int lineEnd = findLineEnd(at, tooLong);
        if (lineEnd < 0) {
            return INCOMPLETE;
        }
        if (data[lineEnd - 1] != '\r') {
            return INVALID;
        }
        long length = Numbers.parseOr(Bytes.wrap(data, at, lineEnd - 1 - at), Long.MAX_VALUE);
        cursor = lineEnd + 1;
        return length > Integer.MAX_VALUE ? INVALID : (int) Math.max(-1, length);
    }

    private @Nullable Request nextInline() throws ProtocolException {
        if (!fromClient) {
            if (data[start] == '#') {
                return null;
            }
            throw new ProtocolException("expected '*', got '" + printable(data[start]) + "'");
        }
        Bytes line = nextLine("too big inline request");
        List<Bytes> words = line == null ? List.of() : Words.split(line);
        return words.isEmpty() ? null : Request.of(words.toArray());
    }

    private @Nullable Bytes nextLine(String tooLong) throws ProtocolException {
        int lineEnd = findLineEnd(start, tooLong);
        if (lineEnd < 0) {
            return null;
        }
        int textEnd = lineEnd > start && data[lineEnd - 1] == '\r' ? lineEnd - 1 : lineEnd;
        Bytes line = Bytes.wrap(data, start, textEnd - start);
        start = cursor = lineEnd + 1;
        return line;
    }

    /** Returns the index of the next line feed, or -1 if it has not arrived. */
    private int findLineEnd(int from, String tooLong) throws ProtocolException {
        int limit = (int) Math.min(end, from + MAX_LINE_LENGTH + 1L);
        for (int at = Math.max(from, searchedUpTo); at < limit; at++) {
            if (data[at] == '\n') {
                return at;
            }
        }
        if (end - from > MAX_LINE_LENGTH) {
            throw new ProtocolException(tooLong);
        }
        searchedUpTo = end;
        return -1;
    }

    private static String printable(byte b) {
        return b >= ' ' && b <= '~'
                ? String.valueOf((char) b)
                : "\\x" + HexFormat.of().toHexDigits(b);
    }
}
