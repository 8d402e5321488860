package dev.mortise.testkit;

import dev.mortise.Client;
import dev.mortise.Message;
import dev.mortise.StartupException;
import dev.mortise.api.Call;
import dev.mortise.api.RedisModule;
import dev.mortise.engine.Engine;
import dev.mortise.server.Server;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.Directive;
import dev.mortise.server.config.DirectiveParser;
import dev.mortise.server.modules.ModuleObject;
import dev.mortise.server.modules.ModuleSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real Mortise in a temporary directory, with the server's defaults. Its clock stands still until the test moves it. It is its own
 * client, across restarts.
 */
public final class TestServer implements Client {
    /** Where the clock starts. */
    public static final Instant START = Instant.parse("2001-09-09T01:46:40Z");

    private final Path directory;
    private final List<Directive> directives = new ArrayList<>();
    private Supplier<List<RedisModule>> modules;
    private volatile Instant now = START;
    private Server server;
    private Client client;

    TestServer(Supplier<List<RedisModule>> modules, boolean withPort, String... settings) {
        this.modules = modules;
        try {
            directory = Files.createTempDirectory("mortise");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        set("dir", directory.toString());
        if (withPort) {
            set("port", "0");
        }
        try {
            directives.addAll(DirectiveParser.parseText(String.join("\n", settings), "the test's settings"));
            server = open();
            client = server.newClient();
        } catch (RuntimeException e) {
            deleteDirectory();
            throw e;
        }
        if (withPort) {
            set("port", Integer.toString(server.port()));
        }
    }

    /** Starts a server, which the caller must close.
     *
     * @param module makes the module anew for each start
     * @param settings lines of a config file
     */
    public static TestServer start(Supplier<? extends RedisModule> module, String... settings) {
        return new TestServer(() -> List.of(module.get()), true, settings);
    }

    private void set(String name, String value) {
        directives.add(new Directive(name, List.of(value), "of the test's server"));
    }

    private void start() {
        server = open();
        client = server.newClient();
    }

    private Server open() {
        List<ModuleSource> sources = modules.get().stream()
                .<ModuleSource>map(module -> new ModuleObject(module, List.of()))
                .toList();
        Server opened = Server.embedded(new Configuration(directives), sources, () -> now);
        opened.serve();
        opened.engine().catchUpWithClock();
        return opened;
    }

    /** Stops cleanly and starts again, or throws {@link StartupException}. */
    public void restart() {
        server.close();
        start();
    }

    /** Ends as {@code kill -9} would between two commands and starts again, or throws {@link StartupException}. */
    public void crash() {
        server.release();
        start();
    }

    /** Chooses the one module of the following starts, such as the next version. Returns this server. */
    public TestServer nextStartWith(Supplier<? extends RedisModule> module) {
        modules = () -> List.of(module.get());
        return this;
    }

    /** Puts a module in the place of the one with its name while running, and for the following starts. */
    public void replace(Supplier<? extends RedisModule> module) {
        RedisModule next = module.get();
        server.modules().load(new ModuleObject(next, List.of()), Map.of(), true);
        Supplier<List<RedisModule>> before = modules;
        modules = () -> before.get().stream()
                .map(old -> old.name().equals(next.name()) ? module.get() : old)
                .toList();
    }

    /** Moves the clock. On return keys have expired, timers have run, and blocked commands have woken or timed out. */
    public void advance(Duration time) {
        now = now.plus(time);
        server.engine().catchUpWithClock();
    }

    /** The time that commands see. */
    public Instant now() {
        return now;
    }

    /** The loopback port for ordinary Redis clients, the same after each start. */
    public int port() {
        return server.port();
    }

    /** Where the dump and the log are. */
    public Path directory() {
        return directory;
    }

    /** Returns one more client, until the next stop. */
    public Client newClient() {
        return server.newClient();
    }

    Engine engine() {
        return server.engine();
    }

    @Override
    public @Nullable Object call(Object... words) {
        return client.call(words);
    }

    @Override
    public <R extends @Nullable Object> R read(Function<Call, R> function) {
        return client.read(function);
    }

    @Override
    public <R extends @Nullable Object> R write(Function<Call, R> function) {
        return client.write(function);
    }

    @Override
    public @Nullable Message nextMessage(Duration timeout) throws InterruptedException {
        return client.nextMessage(timeout);
    }

    /** Stops, and deletes the directory. */
    @Override
    public void close() {
        server.release();
        deleteDirectory();
    }

    private void deleteDirectory() {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (NoSuchFileException e) {
            // Closed before.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
