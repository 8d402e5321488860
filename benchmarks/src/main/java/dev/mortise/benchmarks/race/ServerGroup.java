package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Owns servers and their temporary directories, and disposes of both when closed or when the JVM is told to exit. */
final class ServerGroup implements AutoCloseable {
    private final Thread shutdownHook = new Thread(this::dispose, "stop-servers");
    private final List<Server> servers = new ArrayList<>();
    private final List<Path> directories = new ArrayList<>();
    private final List<String> options;
    private final int core;
    private boolean disposed;

    ServerGroup(List<String> options, int core) {
        this.options = options;
        this.core = core;
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Returns once the server answers. */
    Server start(Contender contender) throws IOException, InterruptedException {
        Server server = launch(contender);
        server.awaitReady();
        return server;
    }

    @Override
    public void close() {
        dispose();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException exiting) {
            // The hook is already running, and finds nothing left to do.
        }
    }

    /** Synchronized with {@link #dispose}, so that Ctrl-C cannot fall between starting a server and recording it. */
    private synchronized Server launch(Contender contender) throws IOException {
        if (disposed) {
            throw new RaceException("interrupted");
        }
        Path directory = Files.createTempDirectory("mortise-race-");
        directories.add(directory);
        Server server = new Server(contender, options, core, directory);
        servers.add(server);
        return server;
    }

    private synchronized void dispose() {
        if (!disposed) {
            disposed = true;
            servers.forEach(Server::stop);
            directories.forEach(ServerGroup::delete);
        }
    }

    private static void delete(Path directory) {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            System.err.println("race: could not remove " + directory + ": " + e);
        }
    }
}
