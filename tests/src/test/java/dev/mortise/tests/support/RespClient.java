package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;

/**
 * A bare connection to Mortise or a peer, which sends nothing unasked. Replies, errors included, are values as {@link
 * Resp} describes. A broken connection throws {@link UncheckedIOException}. Not thread-safe.
 */
public final class RespClient implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;

    public RespClient(String address, int port) {
        socket = Io.call(() -> new Socket(InetAddress.getByName(address), port));
        Io.run(() -> {
            socket.setSoTimeout((int) Await.PATIENCE.toMillis());
            socket.setTcpNoDelay(true);
        });
        in = new BufferedInputStream(Io.call(socket::getInputStream));
    }

    public Object call(Object... words) {
        send(words);
        return read();
    }

    public void ok(Object... words) {
        assertEquals(Resp.OK, call(words));
    }

    public String text(Object... words) {
        return expect(String.class, call(words));
    }

    public long integer(Object... words) {
        return expect(Long.class, call(words));
    }

    public List<?> list(Object... words) {
        return expect(List.class, call(words));
    }

    /** Returns the message of the error that the command must cause. */
    public String error(Object... words) {
        return expect(Resp.Failure.class, call(words)).message();
    }

    /** Sends a command without reading its reply. */
    public void send(Object... words) {
        write(Resp.command(words));
    }

    /** Sends these bytes as they are, one for each char. */
    public void sendRaw(String bytes) {
        write(Resp.bytes(bytes));
    }

    public Object read() {
        return Io.call(() -> Resp.read(in));
    }

    /** Ends the requests, and leaves the connection open for replies. */
    public void halfClose() {
        Io.run(socket::shutdownOutput);
    }

    /** Waits for the server to close the connection, with nothing more to read. */
    public void assertClosedByServer() {
        assertEquals(-1, Io.<Integer>call(in::read), "the next byte");
    }

    /** One field of {@code INFO}. */
    public String info(String field) {
        Object reply = call("INFO");
        String text = reply instanceof Resp.Verbatim verbatim ? verbatim.text() : expect(String.class, reply);
        return text.lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElseThrow(() -> new AssertionError("INFO has no " + field + ":\n" + text));
    }

    /** For each key of the selected database, a {@code RESTORE} that recreates it with its deadline. */
    public List<Object[]> restoreCommands() {
        return list("KEYS", "*").stream()
                .map(key -> new Object[] {
                    "RESTORE", key, Math.max(0, integer("PEXPIRETIME", key)), text("DUMP", key), "ABSTTL"
                })
                .toList();
    }

    /** Runs {@code BGSAVE}, and waits for it to succeed. */
    public void saveInBackground() {
        runJob("BGSAVE", "rdb_bgsave_in_progress", "rdb_last_bgsave_status");
    }

    /** Runs {@code BGREWRITEAOF}, and waits for it to succeed. */
    public void rewriteLog() {
        runJob("BGREWRITEAOF", "aof_rewrite_in_progress", "aof_last_bgrewrite_status");
    }

    private void runJob(String command, String progressField, String statusField) {
        String status = expect(Resp.Status.class, call(command)).text();
        assertTrue(status.endsWith("started"), status);
        Await.until(command + " ends", () -> info(progressField).equals("0"));
        assertEquals("ok", info(statusField));
    }

    private void write(byte[] bytes) {
        Io.run(() -> socket.getOutputStream().write(bytes));
    }

    private static <T> T expect(Class<T> type, Object reply) {
        return assertInstanceOf(type, reply, () -> "the reply was " + reply);
    }

    @Override
    public void close() {
        Io.run(socket::close);
    }
}
