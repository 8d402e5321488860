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
import dev.mortise.replication.Replication;
import dev.mortise.scripting.Scripting;
import dev.mortise.server.config.ConfigRewrite;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.UserFiles;
import dev.mortise.server.modules.ModuleCommands;
import dev.mortise.server.modules.ModuleSource;
import dev.mortise.server.modules.Modules;
import dev.mortise.server.net.Listener;
import dev.mortise.types.BuiltInTypes;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One engine with its modules, files and port, from the start to the stop. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final int MAX_DATABASES = 65_536;
    private static final long EXPIRY_PERIOD_MILLIS = 100;

    private static final long SUPERVISION_PERIOD_MILLIS = 250;

    /** What a server's own process adds to it. */
    interface Extension extends Closeable {
        Extension NONE = () -> {};

        /** Comes before the data is touched, and may throw {@link StartupException}. */
        default void bind() {}

        default void serve() {}

        /** Runs about ten times a second, and may take long. */
        default void tick() {}

        /** Runs on request, and never during {@link #tick}. The options of a host's JVM are not ours to change. */
        default void shrinkHeap() {
            System.gc();
        }
    }

    private final Configuration configuration;
    private final Extension extension;
    private final UserFiles users;
    private final boolean standalone;
    private final Engine engine;
    private final Persistence persistence;
    private final Scripting scripting;
    private final Listener listener;
    private final Replication replication;
    private final Modules modules;
    private final MemoryPurge purge;
    /** Each chore may wait for the engine's lock, or take long, and must not hold the watchdog up. */
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(4, Threads.named("chores"));

    private final CountDownLatch closed = new CountDownLatch(1);

    /** Starts as Redis does: on its port, with its data in the working directory. */
    static Server standalone(Configuration configuration, Function<Engine, Extension> extension) {
        return new Server(configuration, InstantSource.system(), true, extension).open(List.of());
    }

    /** Starts with a port and a directory only if the configuration has them. */
    public static Server embedded(Configuration configuration, List<ModuleSource> modules, InstantSource clock) {
        if (configuration.has("bind") && !configuration.has("port") && !configuration.has("tls-port")) {
            throw new StartupException("the option \"bind\" has no effect without a port");
        }
        return new Server(configuration, clock, false, engine -> Extension.NONE).open(modules);
    }

    /** An engine with the modules and settings, but with no port, no files and no expiry. */
    public static Engine offline(Configuration configuration) {
        if (configuration.has("dir") || listens(configuration)) {
            throw new StartupException("a tool takes neither 'dir' nor a port or socket");
        }
        return embedded(configuration, List.of(), InstantSource.system()).engine;
    }

    private static boolean listens(Configuration configuration) {
        return Stream.of("port", "tls-port", "unixsocket").anyMatch(configuration::has);
    }

    private Server(
            Configuration configuration,
            InstantSource clock,
            boolean standalone,
            Function<Engine, Extension> extension) {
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
        scripting = new Scripting(registry);
        engine.statistics().onReset(scripting::resetStatistics);
        ServerInfo.register(registry, configuration.file());
        VersionCommand.register(registry);
        MemoryReports.register(registry, engine);
        users = new UserFiles(engine.acl(), registry);
        ConfigRewrite.register(catalog, configuration.file(), users);
        this.extension = extension.apply(engine);
        purge = new MemoryPurge(engine, this.extension::shrinkHeap);
        ShutdownCommand.register(registry, this);
        persistence = new Persistence(engine, Disk.system(), standalone || configuration.has("dir"));
        listener = new Listener(engine, persistence);
        replication = new Replication(engine, persistence, listener.primaryNetwork());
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
            users.load(configuration);
            configuration.checkAllTaken();
            engine.setLoading(true);
            if (standalone || listens(configuration)) {
                listener.bind(standalone ? listener.configuredPort() != 0 : configuration.has("port"));
            }
            extension.bind();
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
    public void serve() {
        replication.start();
        repeat(1000, replication::supervise);
        repeat(EXPIRY_PERIOD_MILLIS, this::tidy);
        repeat(EXPIRY_PERIOD_MILLIS, () -> {
            extension.tick();
            purge.tick();
        });
        repeat(SUPERVISION_PERIOD_MILLIS, listener::superviseClients);
        repeat(SUPERVISION_PERIOD_MILLIS, engine::watch);
        extension.serve();
        engine.setLoading(false);
        listener.announce();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    private void repeat(long periodMillis, Runnable chore) {
        chores.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (RuntimeException | Error e) {
                        LOG.error("Work in the background failed", e);
                    }
                },
                periodMillis,
                periodMillis,
                TimeUnit.MILLISECONDS);
    }

    private void tidy() {
        engine.expireKeys();
        engine.runTimers();
        engine.releaseMemory();
        engine.compact();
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
    void stop(Persistence.FinalSave save, boolean force, boolean awaitsReplicas) {
        // Ahead of the monitor, which another stop may hold while it waits for a script.
        Engine.Haste haste = switch (force ? Persistence.FinalSave.NEVER : save) {
            case NEVER -> Engine.Haste.ALWAYS;
            case IF_CONFIGURED -> Engine.Haste.IF_NOTHING_IS_LOST;
            case ALWAYS -> Engine.Haste.IF_UNWRITTEN;
        };
        engine.raiseHaste(haste);
        try {
            stopInTurn(save, force, awaitsReplicas);
        } finally {
            engine.withdrawHaste(haste);
        }
    }

    private synchronized void stopInTurn(Persistence.FinalSave save, boolean force, boolean awaitsReplicas) {
        if (closed.getCount() == 0) {
            return;
        }
        try {

            replication.setStopping(true);
            persistence.prepareToStop(save);
        } catch (CommandException e) {
            if (!force) {

                replication.setStopping(false);
                throw e;
            }
        }
        if (awaitsReplicas) {
            replication.awaitReplicas();
        }
        release();
    }

    /** As {@link #stop}, but releases everything before it reports a failure. */
    public void close() {
        if (engine.lock().isHeld()) {
            throw new IllegalStateException("a handler cannot close its own engine");
        }
        try {
            stop(Persistence.FinalSave.IF_CONFIGURED, false, true);
        } finally {
            release();
        }
    }

    /** Ends without a save or a rewrite, and so leaves what the death of the process would. */
    public synchronized void release() {
        if (closed.getCount() == 0) {
            return;
        }
        engine.raiseHaste(Engine.Haste.ALWAYS);
        replication.close();
        listener.close();
        engine.refuseCommands();
        Threads.stop(chores);
        persistence.close();
        engine.close();
        scripting.close();
        modules.close();
        try {
            extension.close();
        } catch (IOException e) {
            LOG.warn("The process's own files could not be removed: {}", e.toString());
        }
        closed.countDown();
    }

    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    boolean awaitClose(Duration timeout) throws InterruptedException {
        return closed.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
