package dev.mortise.server;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.Engine;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.server.config.Configuration;
import dev.mortise.server.config.PathSetting;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What only a server with a process of its own has: a log file, a pid file, metrics, and a heap that follows its data. */
final class ProcessServices implements Server.Extension {
    private enum LogLevel {
        DEBUG,
        VERBOSE,
        NOTICE,
        WARNING,
        NOTHING
    }

    private static final Setting<String> LOG_FILE = PathSetting.named("logfile");
    private static final Setting<LogLevel> LOG_LEVEL =
            Setting.choice("loglevel", LogLevel.NOTICE).startupOnly();

    private final Engine engine;
    private final Supplier<String> pidFile;
    private final Supplier<Integer> metricsPort;
    private final Supplier<String> metricsAddress;
    private final HeapTrimmer trimmer;
    private @Nullable Closeable metrics;
    private boolean wrotePidFile;

    ProcessServices(Engine engine) {
        this.engine = engine;
        Registry registry = engine.catalog().builtIns();
        registry.setting(LOG_FILE);
        registry.setting(LOG_LEVEL);
        pidFile = registry.setting(PathSetting.named("pidfile"));
        metricsPort =
                registry.setting(Setting.integer("metrics-port", 0, 0, 65535).startupOnly());
        metricsAddress =
                registry.setting(Setting.text("metrics-bind", "127.0.0.1").startupOnly());
        trimmer = new HeapTrimmer(engine);
    }

    /** Call it before anything is logged. */
    static void directLog(Configuration configuration) {
        String level = switch (configuration.valueOf(LOG_LEVEL)) {
            case DEBUG, VERBOSE -> "debug";
            case NOTICE -> "info";
            case WARNING -> "warn";
            case NOTHING -> "off";
        };
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.mortise", level);
        String file = configuration.valueOf(LOG_FILE);
        try {
            System.setOut(new TimedLog(file.isEmpty() ? System.out : new FileOutputStream(file, true)));
        } catch (IOException e) {
            throw new StartupException("cannot open the 'logfile': " + e.getMessage(), e);
        }
    }

    @Override
    public void bind() {
        if (metricsPort.get() != 0) {
            metrics = Metrics.serve(engine, metricsAddress.get(), metricsPort.get());
        }
    }

    /** As in Redis, a pid file that cannot be written is no reason to stop. */
    @Override
    public void serve() {
        try {
            if (!pidFile.get().isEmpty()) {
                Files.writeString(
                        Path.of(pidFile.get()), ProcessHandle.current().pid() + "\n");
                wrotePidFile = true;
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(ProcessServices.class)
                    .warn("The 'pidfile' could not be written: {}", IoErrors.describe(e));
        }
    }

    @Override
    public void tick() {
        trimmer.tick();
    }

    @Override
    public void shrinkHeap() {
        HeapTrimmer.trimAtAnyCost();
    }

    @Override
    public void close() throws IOException {
        if (metrics != null) {
            metrics.close();
        }
        if (wrotePidFile) {
            Files.deleteIfExists(Path.of(pidFile.get()));
        }
    }
}
