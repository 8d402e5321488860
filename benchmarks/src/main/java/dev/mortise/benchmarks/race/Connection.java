package dev.mortise.benchmarks.race;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** One client of a server, with at most one batch in flight. */
final class Connection implements Closeable {
    private final ReplyScanner scanner = new ReplyScanner();
    private final RequestPool pool;
    private final SocketChannel channel;
    private final SelectionKey key;
    private int batch;
    private int bytesSent;
    private int repliesDue;
    private long sentAtNanos;

    /** Connects, and attaches itself to its key in the selector. */
    Connection(InetSocketAddress server, Selector selector, RequestPool pool) throws IOException {
        this.pool = pool;
        channel = SocketChannel.open(server);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.configureBlocking(false);
        key = channel.register(selector, SelectionKey.OP_READ, this);
    }

    void send(int nextBatch, long nowNanos) throws IOException {
        batch = nextBatch;
        bytesSent = 0;
        repliesDue = pool.commandsIn(batch);
        sentAtNanos = nowNanos;
        continueSending();
    }

    /** Reading goes on while a batch is half sent, or a server that waits to be read would deadlock with us. */
    void continueSending() throws IOException {
        bytesSent += pool.write(batch, bytesSent, channel);
        boolean unfinished = bytesSent < pool.bytesIn(batch);
        key.interestOps(unfinished ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    /** Reads what has arrived, and returns whether that completed the batch. */
    boolean receive(ByteBuffer scratch) throws IOException {
        int bytes = channel.read(scratch.clear());
        if (bytes < 0) {
            throw new RaceException("the server closed a connection");
        }
        int replies = scanner.scan(scratch, bytes);
        repliesDue -= replies;
        if (repliesDue < 0) {
            throw new RaceException("more replies than commands");
        }
        return replies > 0 && repliesDue == 0;
    }

    long sentAtNanos() {
        return sentAtNanos;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
