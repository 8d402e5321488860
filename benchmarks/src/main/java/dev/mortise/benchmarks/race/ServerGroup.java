package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Owns servers and their temporary directories, and disposes of both when closed or when the JVM is told to exit. */
final class ServerGroup implements AutoCloseable {
    private final Thread shutdownHook = new Thread(this::dispose, "stop-servers");
    private final List<Server> servers = new ArrayList<>();
    private final Set<Path> directories = new HashSet<>();
    private final List<String> options;
    private final String cores;
    private boolean disposed;

    ServerGroup(List<String> options, String cores) {
        this.options = options;
        this.cores = cores;
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Returns once the server answers. */
    Server start(Contender contender) throws IOException, InterruptedException {
        return start(contender, null, List.of());
    }

    Server start(Contender contender, List<String> moreOptions) throws IOException, InterruptedException {
        return start(contender, null, moreOptions);
    }

    /** Starts another process on the files of one that has been stopped. */
    Server restart(Server stopped, List<String> moreOptions) throws IOException, InterruptedException {
        return start(stopped.contender(), stopped.directory(), moreOptions);
    }

    private Server start(Contender contender, @Nullable Path directory, List<String> moreOptions)
            throws IOException, InterruptedException {
        Server server = launch(contender, directory, moreOptions);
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
    private synchronized Server launch(Contender contender, @Nullable Path used, List<String> moreOptions)
            throws IOException {
        if (disposed) {
            throw new RaceException("interrupted");
        }
        Path directory = used == null ? Files.createTempDirectory("mortise-race-") : used;
        directories.add(directory);
        Server server = new Server(
                contender, Stream.concat(options.stream(), moreOptions.stream()).toList(), cores, directory);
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

    static void delete(Path directory) {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            System.err.println("race: could not remove " + directory + ": " + e);
        }
    }
}
