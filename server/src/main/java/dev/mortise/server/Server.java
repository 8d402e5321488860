package dev.mortise.server;

import static java.util.Objects.requireNonNull;

import dev.mortise.Client;
import dev.mortise.StartupException;
import dev.mortise.api.CommandException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.Engine;
import dev.mortise.engine.Threads;
import dev.mortise.engine.catalog.Catalog;
import dev.mortise.engine.commands.EngineCommands;
import dev.mortise.persistence.Persistence;
import dev.mortise.persistence.RdbDumper;
import dev.mortise.persistence.disk.Disk;
import dev.mortise.persistence.disk.StorageException;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.modules.ModuleCommands;
import dev.mortise.server.modules.ModuleSource;
import dev.mortise.server.modules.Modules;
import dev.mortise.server.net.Listener;
import dev.mortise.types.BuiltInTypes;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One engine with its modules, files and port, from the start to the stop. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final int MAX_DATABASES = 65_536;
    private static final long EXPIRY_PERIOD_MILLIS = 100;

    private final Configuration configuration;
    private final boolean standalone;
    private final Engine engine;
    private final Persistence persistence;
    private final Listener listener;
    private final Modules modules;
    private final ScheduledExecutorService expiryThread =
            Executors.newSingleThreadScheduledExecutor(Threads.named("expiry"));
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Starts as Redis does: on its port, with its data in the working directory. */
    static Server standalone(Configuration configuration) {
        return new Server(configuration, InstantSource.system(), true).open(List.of());
    }

    /** Starts with a port and a directory only if the configuration has them. */
    public static Server embedded(Configuration configuration, List<ModuleSource> modules, InstantSource clock) {
        if (configuration.has("bind") && !configuration.has("port")) {
            throw new StartupException("the option \"bind\" has no effect without a port");
        }
        return new Server(configuration, clock, false).open(modules);
    }

    /** An engine with the modules and settings, but with no port, no files and no expiry. */
    public static Engine offline(Configuration configuration) {
        if (configuration.has("dir") || configuration.has("port")) {
            throw new StartupException("a tool takes neither 'dir' nor 'port'");
        }
        return embedded(configuration, List.of(), InstantSource.system()).engine;
    }

    private Server(Configuration configuration, InstantSource clock, boolean standalone) {
        this.configuration = configuration;
        this.standalone = standalone;
        Catalog catalog = new Catalog(configuration::apply);
        Registry registry = catalog.builtIns();
        int databases = registry.setting(
                        Setting.integer("databases", 16, 1, MAX_DATABASES).startupOnly())
                .get();
        engine = new Engine(catalog, databases, new RdbDumper(catalog), clock);
        EngineCommands.register(engine);
        BuiltInTypes.register(registry);
        ServerInfo.register(registry);
        ShutdownCommand.register(registry, this);
        persistence = new Persistence(engine, Disk.system(), standalone || configuration.has("dir"));
        listener = new Listener(engine, persistence, standalone ? 1 : 0);
        modules = new Modules(engine, persistence, this);
        ModuleCommands.register(registry, modules);
    }

    /** The files come last, so that any other mistake leaves them untouched. */
    private Server open(List<ModuleSource> moduleObjects) {
        try {
            modules.start(
                    Stream.concat(moduleObjects.stream(), configuration.moduleFiles().stream())
                            .toList(),
                    configuration::apply);
            configuration.checkAllTaken();
            engine.setLoading(true);
            if (standalone || configuration.has("port")) {
                listener.bind();
            }
            // On a command line, a missing directory is more likely a typing error or an unmounted disk.
            persistence.open(!standalone);
            return this;
        } catch (StorageException e) {
            release();
            throw new StartupException(requireNonNull(e.getMessage()), e);
        } catch (RuntimeException | Error e) {
            release();
            throw e;
        }
    }

    /** Lets clients at the data. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public void serve() {
        expiryThread.scheduleWithFixedDelay(
                this::tidy, EXPIRY_PERIOD_MILLIS, EXPIRY_PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        engine.setLoading(false);
        if (listener.port() != 0) {
            LOG.info("Ready to accept connections on port {}", listener.port());
        }
    }

    private void tidy() {
        try {
            engine.expireKeys();
            engine.runTimers();
            engine.compact();
        } catch (RuntimeException | Error e) {
            LOG.error("Deleting expired keys or compacting their pages failed", e);
        }
    }

    public Engine engine() {
        return engine;
    }

    public Modules modules() {
        return modules;
    }

    public Client newClient() {
        return new LocalClient(engine, persistence);
    }

    public int port() {
        if (listener.port() == 0) {
            throw new IllegalStateException("this Mortise was started without a port");
        }
        return listener.port();
    }

    /**
     * Puts the data on disk and releases everything.
     *
     * @throws CommandException if the data cannot be put on disk and the stop is not forced. The server then goes on
     */
    synchronized void stop(Persistence.FinalSave save, boolean force) {
        if (closed.getCount() == 0) {
            return;
        }
        try {
            persistence.prepareToStop(save);
        } catch (CommandException e) {
            if (!force) {
                throw e;
            }
        }
        release();
    }

    /** As {@link #stop}, but releases everything before it reports a failure. */
    public void close() {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot close its own engine");
        }
        try {
            stop(Persistence.FinalSave.IF_CONFIGURED, false);
        } finally {
            release();
        }
    }

    /** Ends without a save or a rewrite, and so leaves what the death of the process would. */
    public synchronized void release() {
        if (closed.getCount() == 0) {
            return;
        }
        listener.close();
        engine.refuseCommands();
        Threads.stop(expiryThread);
        persistence.close();
        engine.close();
        modules.close();
        closed.countDown();
    }

    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    boolean awaitClose(Duration timeout) throws InterruptedException {
        return closed.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
