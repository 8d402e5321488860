package dev.mortise.replication;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.Threads;
import dev.mortise.engine.clients.Link;
import dev.mortise.persistence.disk.Stage;
import dev.mortise.resp.RespWriter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's connection to its primary. One thread reads and writes, and any may look at it or close it. */
final class PrimaryLink implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(PrimaryLink.class);
    private static final int MAX_LINE_LENGTH = 4096;
    private static final int BEAT_MILLIS = 1000;

    private final Socket socket;
    private final Address primary;
    private final Supplier<Integer> timeoutSeconds;
    private final RespWriter out = new RespWriter();
    private Stage.Task heartbeat = () -> {};
    private long beatNanos = System.nanoTime();
    private volatile long heardNanos = beatNanos;
    private volatile long received;
    private volatile long sent;

    /** Ends with an error when the primary has been silent too long, and keeps the heartbeat going meanwhile. */
    final InputStream in = new BufferedInputStream(new BlockInput() {
        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            while (true) {
                beatIfDue();
                try {
                    int count = socket.getInputStream().read(target, offset, length);
                    heardNanos = System.nanoTime();
                    received = bytesReceived() + Math.max(0, count);
                    return count;
                } catch (SocketTimeoutException quiet) {
                    if (silentSeconds() >= timeoutSeconds.get()) {
                        throw new IOException("it has been silent for longer than 'repl-timeout'", quiet);
                    }
                }
            }
        }
    });

    PrimaryLink(Socket socket, Address primary, Supplier<Integer> timeoutSeconds) {
        this.socket = socket;
        this.primary = primary;
        this.timeoutSeconds = timeoutSeconds;
    }

    void connect() throws IOException {
        int timeout = Math.clamp(1000L * timeoutSeconds.get(), 0, Integer.MAX_VALUE);
        socket.connect(new InetSocketAddress(primary.host(), primary.port()), timeout);
        socket.setTcpNoDelay(true);
        if (socket instanceof SSLSocket secure) {
            socket.setSoTimeout(timeout);
            secure.startHandshake();
        }
        socket.setSoTimeout(BEAT_MILLIS / 10);
        heardNanos = System.nanoTime();
    }

    /** Sets what shows the primary once a second that this replica lives. */
    void beatWith(Stage.Task task) {
        heartbeat = task;
    }

    void beatIfDue() throws IOException {
        if (System.nanoTime() - beatNanos >= TimeUnit.MILLISECONDS.toNanos(BEAT_MILLIS)) {
            beatNanos = System.nanoTime();
            heartbeat.run();
        }
    }

    void send(Object... words) throws IOException {
        out.clear();
        out.request(Request.of(words));
        write(out.array(), out.position());
    }

    void sendBlankLine() throws IOException {
        write(new byte[] {'\n'}, 1);
    }

    private void write(byte[] bytes, int length) throws IOException {
        socket.getOutputStream().write(bytes, 0, length);
        sent = bytesSent() + length;
    }

    /** Returns the reply, which is one line. */
    String call(Object... words) throws IOException {
        send(words);
        return readLine();
    }

    /** Passes over the blank lines with which a primary shows that it lives. */
    String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n' || line.isEmpty(); next = in.read()) {
            if (next < 0 || line.length() > MAX_LINE_LENGTH) {
                throw new IOException(next < 0 ? "it closed the connection" : "its reply is too long for a line");
            }
            if (next != '\r' && next != '\n') {
                line.append((char) next);
            }
        }
        return line.toString();
    }

    long silentSeconds() {
        return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - heardNanos);
    }

    @Override
    public String address() {
        return primary.toString();
    }

    @Override
    public String localAddress() {
        return socket.getLocalAddress().getHostAddress() + ":" + socket.getLocalPort();
    }

    @Override
    public boolean isRemote() {
        return !socket.getLocalAddress().isLoopbackAddress();
    }

    @Override
    public boolean isWaiting() {
        return true;
    }

    @Override
    public long inputBytes() {
        return 0;
    }

    @Override
    public long outputBytes() {
        return 0;
    }

    @Override
    public long bytesReceived() {
        return received;
    }

    @Override
    public long bytesSent() {
        return sent;
    }

    /** On another thread, since TLS may wait for the other side. */
    @Override
    public void close() {
        Threads.named("hang-up")
                .newThread(() -> {
                    try {
                        socket.close();
                    } catch (IOException e) {
                        LOG.debug("The connection to the primary did not close cleanly", e);
                    }
                })
                .start();
    }
}
