package dev.mortise.clients;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Mortise with default settings, which keeps its port and its directory over a restart. */
final class Server implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    enum Form {
        EMBEDDED,
        PROCESS
    }

    private final Form form;
    private final Path directory;
    private final int port;
    private Runnable stop;

    Server(Form form, Path directory) throws IOException {
        this.form = form;
        this.directory = directory;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
            port = free.getLocalPort();
        }
        start();
    }

    int port() {
        return port;
    }

    /** Closes the embedded form, and kills the process as {@code kill -9} does. */
    void restart() throws IOException {
        close();
        start();
    }

    @Override
    public void close() {
        stop.run();
    }

    private void start() throws IOException {
        switch (form) {
            case EMBEDDED ->
                stop = Mortise.builder().directory(directory).port(port).start()::close;
            case PROCESS -> launch();
        }
    }

    private void launch() throws IOException {
        Path launcher = Path.of(System.getProperty("mortise.root"), "bin/mortise");
        Path output = directory.resolve("output.txt");
        ProcessBuilder builder =
                new ProcessBuilder(launcher.toString(), "--dir", directory.toString(), "--port", String.valueOf(port));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        stop = () -> process.destroyForcibly().onExit().join();
        try {
            // Unlike a trial connection, the output cannot come from a stranger who took the port.
            ClientTest.eventually()
                    .until(() ->
                            !process.isAlive() || Files.readString(output).contains("Ready to accept connections"));
            assertTrue(process.isAlive(), Files.readString(output));
        } catch (Throwable failure) {
            close();
            throw failure;
        }
    }
}
