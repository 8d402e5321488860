package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Mortise or a peer, serving a directory on a free loopback port. Its {@link Sandbox} ends it. */
public final class ServerProcess {
    private static final int PORT_ATTEMPTS = 3;

    private final Sandbox sandbox;
    private final Path directory;
    private final List<Object> command;
    private ChildProcess process;
    private int port;
    private RespClient client;

    ServerProcess(Sandbox sandbox, Path program, Path directory, List<Object> options) {
        this.sandbox = sandbox;
        this.directory = directory;
        command = new ArrayList<>(List.of(program, "--dir", directory));
        command.addAll(options);
        start();
    }

    private void start() {
        int attempts = 0;
        do { // Another program may take the port before the server does.
            port = Sandbox.freePort();
            process = sandbox.run(
                    Stream.concat(command.stream(), Stream.of("--port", port)).toArray());
        } while (!process.becomesReady() && output().contains("Address already in use") && ++attempts < PORT_ATTEMPTS);
        assertTrue(process.becomesReady(), this::output);
        client = connect();
    }

    /** Kills the process if it still runs, and starts another with the same directory and options, on a new port. */
    public void restart() {
        kill();
        start();
    }

    /** A connection to the current process, the same at each call. */
    public RespClient client() {
        return client;
    }

    /** Opens one more connection. */
    public RespClient connect() {
        return sandbox.connect(port);
    }

    public int port() {
        return port;
    }

    public Path directory() {
        return directory;
    }

    /** What the current process has printed. */
    public String output() {
        return process.output();
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.kill();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int terminate() {
        return process.terminate();
    }

    /** Returns the exit status. */
    public int awaitExit() {
        return process.awaitExit();
    }
}
