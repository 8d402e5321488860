package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.mortise.Mortise;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/**
 * Owns a test's directories, processes and connections, and ends them all. Arguments may be any objects, and are passed
 * as their text.
 *
 * <pre>{@code
 * @AutoClose final Sandbox sandbox = new Sandbox();
 *
 * ServerProcess server = sandbox.mortise(sandbox.directory(), "--appendfsync", "always");
 * server.client().ok("SET", "k", "v");
 * server.restart();
 * assertEquals("v", server.client().call("GET", "k"));
 * }</pre>
 */
public final class Sandbox implements AutoCloseable {
    public static final String LOOPBACK = "127.0.0.1";

    private final Path root =
            Io.call(() -> Files.createTempDirectory("mortise-test").toRealPath());
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();

    public Sandbox() {
        owned.push(() -> Directories.delete(root));
    }

    /** A loopback port that was free a moment ago. */
    public static int freePort() {
        return Io.call(() -> {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
    }

    /** Makes a new, empty directory. */
    public Path directory() {
        return Io.call(() -> Files.createTempDirectory(root, "data"));
    }

    /** Writes a file in a directory of its own. */
    public Path file(String name, String text) {
        return Io.call(() -> Files.writeString(directory().resolve(name), text));
    }

    /** Starts {@code bin/mortise} under the JDK of the tests, and waits until it serves. */
    public ServerProcess mortise(Path directory, Object... options) {
        return new ServerProcess(this, Repository.LAUNCHER, directory, List.of(options));
    }

    /** Starts a peer with its own defaults, but on loopback only, and waits until it serves. See {@link Peer#program}. */
    public ServerProcess peer(Peer peer, Path directory, Object... options) {
        List<Object> all = new ArrayList<>(List.of("--bind", LOOPBACK));
        all.addAll(List.of(options));
        return new ServerProcess(this, peer.program("server"), directory, all);
    }

    /** Starts Mortise in this JVM on a free port, which is much faster than a process. */
    public Mortise embedded(Mortise.Builder builder) {
        return own(builder.port(0).start());
    }

    /** Starts any program in an empty working directory, and does not wait. */
    public ChildProcess run(Object... command) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
        return own(new ChildProcess(builder.directory(directory().toFile()), file("output.txt", "")));
    }

    public RespClient connect(int port) {
        return own(new RespClient(LOOPBACK, port));
    }

    /** Has a resource closed with the sandbox, before those that it got earlier. */
    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    @Override
    public void close() {
        Stream<Executable> closings = List.copyOf(owned).stream().map(resource -> resource::close);
        owned.clear();
        assertAll("closing the sandbox", closings);
    }
}
