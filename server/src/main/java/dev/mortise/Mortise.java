package dev.mortise;

import static java.util.Objects.requireNonNull;

import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import dev.mortise.api.RedisModule;
import dev.mortise.server.Server;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.Directive;
import dev.mortise.server.modules.ModuleFile;
import dev.mortise.server.modules.ModuleObject;
import dev.mortise.server.modules.ModuleSource;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server in this JVM. It is also its own first {@link Client}.
 *
 * <pre>{@code
 * try (Mortise db = Mortise.builder().module(new NewTypeModule()).directory(Path.of("data")).port(6379).start()) {
 *     db.call("NTINSERT", "numbers", 1, 2, 3);
 * }
 * }</pre>
 */
public final class Mortise implements Client {
    private final Server server;
    private final Client client;

    private Mortise(Server server) {
        this.server = server;
        this.client = server.newClient();
    }

    /** Starts to describe a server. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public @Nullable Object call(Object... words) {
        return client.call(words);
    }

    @Override
    public @Nullable Message nextMessage(Duration timeout) throws InterruptedException {
        return client.nextMessage(timeout);
    }

    @Override
    public <R extends @Nullable Object> R read(Function<Call, R> function) {
        return client.read(function);
    }

    @Override
    public <R extends @Nullable Object> R write(Function<Call, R> function) {
        return client.write(function);
    }

    /**
     * Adds a module while running, as {@code MODULE LOAD} does one from a file.
     *
     * @throws CommandException with the cause. Nothing has then changed
     */
    public void loadModule(RedisModule module, String... arguments) {
        server.modules().load(new ModuleObject(module, List.of(arguments)), Map.of(), false);
    }

    /**
     * Puts a module in the place of the one with its name, and converts that one's data.
     *
     * @throws CommandException with the cause. The old one then goes on
     */
    public void replaceModule(RedisModule module, String... arguments) {
        server.modules().load(new ModuleObject(module, List.of(arguments)), Map.of(), true);
    }

    /** Returns a client with a selected database of its own. */
    public Client newClient() {
        return server.newClient();
    }

    /**
     * The port that it listens on.
     *
     * @throws IllegalStateException if it was started without one
     */
    public int port() {
        return server.port();
    }

    /** Waits until it is closed, by {@link #close} or {@code SHUTDOWN}. Its own threads do not keep the JVM alive. */
    public void awaitClose() throws InterruptedException {
        server.awaitClose();
    }

    /**
     * Stops as {@code SHUTDOWN} does, and releases the port, the directory and the threads.
     *
     * @throws CommandException if the final save failed. All is released nevertheless
     */
    @Override
    public void close() {
        server.close();
    }

    /** Collects what to start with. By default the data is in memory only, and there is no port. */
    public static final class Builder {
        private final List<Directive> directives = new ArrayList<>();
        private final List<ModuleSource> modules = new ArrayList<>();
        private InstantSource clock = InstantSource.system();

        private Builder() {}

        /** Adds a module, with the words that {@code Registry.arguments} gives it. */
        public Builder module(RedisModule module, String... arguments) {
            modules.add(new ModuleObject(requireNonNull(module), List.of(arguments)));
            return this;
        }

        /** Adds the modules of a jar or of a Java source file. */
        public Builder loadModule(Path file, String... arguments) {
            modules.add(new ModuleFile(file, List.of(arguments)));
            return this;
        }

        /** Keeps the data in a directory, which is created if need be, with the server's defaults: the log is on. */
        public Builder directory(Path directory) {
            return set("dir", directory.toAbsolutePath().toString());
        }

        /** Serves Redis clients, on loopback unless {@code bind} is set. With 0 the system chooses a free port. */
        public Builder port(int port) {
            return set("port", Integer.toString(port));
        }

        /** Sets what a line of the config file would. */
        public Builder set(String name, String value) {
            directives.add(new Directive(name, List.of(value), "given to the builder"));
            return this;
        }

        /** Sets the time that commands and expiry see, so that a test can advance it. */
        public Builder clock(InstantSource source) {
            clock = requireNonNull(source);
            return this;
        }

        /**
         * Loads the data, and returns once commands can run.
         *
         * @throws StartupException with the cause
         */
        public Mortise start() {
            Server server = Server.embedded(new Configuration(directives), List.copyOf(modules), clock);
            server.serve();
            return new Mortise(server);
        }
    }
}
