package dev.mortise.aof;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.UnsupportedDataException;
import dev.mortise.api.spi.Request;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of commands: ours, a peer's, or ours with a peer's appended. A checksummed batch, and the commands from
 * {@code MULTI} to {@code EXEC}, are passed on only once they are there whole.
 */
public final class AofReader {
    private static final int CHUNK_SIZE = 64 * 1024;
    private static final int MAX_KEYS_NAMED = 5;

    private record Queued(Request command, long offset) {}

    private final InputStream in;
    private final long size;
    private final ObjLongConsumer<Request> sink;
    private final RequestParser parser = RequestParser.forLog();
    private final byte[] chunk = new byte[CHUNK_SIZE];
    private long fed;
    private long recordOffset;
    private long wholeUpTo;
    private @Nullable List<Queued> transaction;
    private @Nullable Request lastUnchecked;

    private AofReader(InputStream in, long start, long size, ObjLongConsumer<Request> sink) {
        this.in = in;
        this.size = size;
        this.sink = sink;
        this.fed = start;
        this.wholeUpTo = start;
    }

    /**
     * Passes each command to the sink, with its offset.
     *
     * @param in a stream that stands at the offset {@code start}
     * @param size the offset at which to stop
     * @return the offset up to which all was whole. If it is less than {@code size}, a torn tail follows
     * @throws AofDamage with the offset and the cause, for damage before the tail
     */
    public static long read(InputStream in, long start, long size, ObjLongConsumer<Request> sink) throws IOException {
        AofReader reader = new AofReader(in, start, size, sink);
        try {
            reader.readRecords();
            return reader.wholeUpTo;
        } catch (UnsupportedDataException fromSink) {
            throw fromSink;
        } catch (ProtocolException | MalformedDataException e) {
            throw reader.damage(e);
        }
    }

    private AofDamage damage(Exception cause) {
        Request last = lastUnchecked;
        String after = last == null || last.size() < 2
                ? ""
                : ", after the command on " + last.word(1).quoted();
        return new AofDamage(
                "at offset " + recordOffset + after + ": " + cause.getMessage(), cause, wholeUpTo, last == null);
    }

    private void readRecords() throws IOException, ProtocolException {
        while (readRecord()) {
            if (transaction == null) {
                wholeUpTo = offset();
            }
        }
    }

    /** Returns false if the file ends before the record does. */
    private boolean readRecord() throws IOException, ProtocolException {
        recordOffset = offset();
        do {
            Bytes annotation = parser.nextAnnotation();
            if (annotation != null) {
                BatchHeader header = BatchHeader.parse(annotation);
                return header == null || readBatch(header);
            }
            Request command = parser.next();
            if (command != null) {
                accept(command);
                lastUnchecked = command;
                return true;
            }
        } while (feed());
        if (UncheckedTail.holdsLaterWrites(parser.peek(parser.buffered()))) {
            throw new MalformedDataException(
                    "a length reaches past the end of the file, over later writes, so it is damaged");
        }
        return false;
    }

    private boolean readBatch(BatchHeader header) throws IOException, ProtocolException {
        lastUnchecked = null;
        long end = offset() + header.length();
        if (end > size) {
            return false;
        }
        while (fed < end) {
            feed();
        }
        if (!header.matches(parser.peek(header.length()))) {
            throw new MalformedDataException("the checksum of the " + header.length()
                    + " bytes logged here is wrong, so the file is damaged" + nameKeysUpTo(end));
        }
        while (offset() < end) {
            recordOffset = offset();
            Request command = parser.next();
            if (command == null || offset() > end) {
                throw new MalformedDataException("a batch does not end with a whole command");
            }
            accept(command);
        }
        return true;
    }

    /** Says which keys a damaged batch writes, as far as it can be read. */
    private String nameKeysUpTo(long end) {
        Set<String> keys = new LinkedHashSet<>();
        boolean complete;
        try {
            for (Request command = parser.next();
                    command != null && offset() <= end && keys.size() < MAX_KEYS_NAMED;
                    command = parser.next()) {
                if (command.size() > 1 && !command.word(0).is("SELECT")) {
                    keys.add(command.word(1).quoted());
                }
            }
            complete = offset() >= end;
        } catch (ProtocolException unreadable) {
            complete = false;
        }
        return keys.isEmpty() ? "" : ". They write to " + String.join(", ", keys) + (complete ? "" : " and more");
    }

    private void accept(Request command) {
        if (command.word(0).is("MULTI")) {
            if (transaction != null) {
                throw new MalformedDataException("MULTI inside a transaction that has no EXEC");
            }
            transaction = new ArrayList<>();
        } else if (command.word(0).is("EXEC")) {
            if (transaction == null) {
                throw new MalformedDataException("EXEC without MULTI");
            }
            transaction.forEach(queued -> sink.accept(queued.command, queued.offset));
            transaction = null;
        } else if (transaction != null) {
            transaction.add(new Queued(command, recordOffset));
        } else {
            sink.accept(command, recordOffset);
        }
    }

    private long offset() {
        return fed - parser.buffered();
    }

    private boolean feed() throws IOException, ProtocolException {
        int length = (int) Math.min(chunk.length, size - fed);
        if (in.readNBytes(chunk, 0, length) < length) {
            throw new EOFException("the file became shorter while it was read");
        }
        parser.feed(Unpooled.wrappedBuffer(chunk, 0, length));
        fed += length;
        return length > 0;
    }
}
