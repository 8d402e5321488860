package dev.mortise.replication;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.Batch;
import dev.mortise.resp.ProtocolException;
import dev.mortise.resp.RequestParser;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Cuts a primary's stream into runs of requests that end outside a transaction. It needs no lock. */
final class UnitReader {
    private final InputStream in;
    private final RequestParser parser = RequestParser.forLog();
    private final byte[] block = new byte[64 * 1024];
    private List<Request> requests = new ArrayList<>();

    /** Where in those a transaction starts that has yet to end, or -1. */
    private int openTransaction = -1;

    UnitReader(InputStream in) {
        this.in = in;
    }

    /** Returns the next run of those that have arrived, which is empty if there is none. */
    List<Request> next() throws IOException {
        try {
            while (openTransaction >= 0 || requests.size() < Batch.MAX_REQUESTS) {
                Request request = parser.next();
                if (request == null) {
                    break;
                }
                add(request);
            }
            if (parser.nextAnnotation() != null) {
                throw new ProtocolException("expected '*', got '#'");
            }
        } catch (ProtocolException e) {
            throw damaged(e);
        }
        if (openTransaction == 0) {
            return List.of();
        }
        List<Request> whole = requests;
        requests = new ArrayList<>(Batch.MAX_REQUESTS);
        if (openTransaction > 0) {
            List<Request> open = whole.subList(openTransaction, whole.size());
            requests.addAll(open);
            open.clear();
            openTransaction = 0;
        }
        return whole;
    }

    private void add(Request request) {
        if (openTransaction < 0 && request.length(0) == 5 && request.word(0).is("MULTI")) {
            openTransaction = requests.size();
        } else if (openTransaction >= 0 && request.word(0).is("EXEC")) {
            openTransaction = -1;
        }
        requests.add(request);
    }

    /** Waits for more bytes. */
    void read() throws IOException {
        int count = in.read(block);
        if (count < 0) {
            throw new EOFException("it closed the connection");
        }
        try {
            parser.feed(Unpooled.wrappedBuffer(block, 0, count));
        } catch (ProtocolException e) {
            throw damaged(e);
        }
    }

    private static IOException damaged(ProtocolException cause) {
        return new IOException("its stream is damaged: " + cause.getMessage(), cause);
    }
}
