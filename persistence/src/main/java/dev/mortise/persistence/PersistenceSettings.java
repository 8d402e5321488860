package dev.mortise.persistence;

import dev.mortise.aof.Manifest;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.persistence.disk.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The settings of persistence, under Redis's names. */
final class PersistenceSettings {
    enum FsyncPolicy {
        EVERYSEC,
        ALWAYS,
        NO
    }

    static final String LOG_ENABLED = "appendonly";
    static final String DEFAULT_DUMP_NAME = "dump.rdb";

    final Supplier<Path> directory;
    final Supplier<String> dumpName;
    final Supplier<SavePoints> savePoints;
    final Supplier<Boolean> stopWritesOnSaveError;
    final Supplier<Boolean> logEnabled;
    final Supplier<FsyncPolicy> fsyncPolicy;
    final Supplier<Boolean> rdbBase;
    final Supplier<Integer> rewritePercentage;
    final Supplier<Long> rewriteMinSize;

    private final Registry registry;
    private final boolean onDisk;

    PersistenceSettings(Registry registry, boolean onDisk) {
        this.registry = registry;
        this.onDisk = onDisk;
        directory = add(Setting.of("dir", absolute("."), PersistenceSettings::absolute, Path::toString)
                .startupOnly());
        dumpName = add(Setting.of("dbfilename", DEFAULT_DUMP_NAME, PersistenceSettings::dumpName, name -> name)
                .startupOnly());
        savePoints = add(Setting.of(
                "save", onDisk ? SavePoints.REDIS_DEFAULT : SavePoints.NONE, SavePoints::parse, SavePoints::print));
        stopWritesOnSaveError = add(Setting.flag("stop-writes-on-bgsave-error", true));
        logEnabled = add(Setting.flag(LOG_ENABLED, onDisk));
        fsyncPolicy = add(Setting.choice("appendfsync", FsyncPolicy.EVERYSEC));
        rdbBase = add(Setting.flag("aof-use-rdb-preamble", true));
        rewritePercentage = add(Setting.integer("auto-aof-rewrite-percentage", 100, 0, Integer.MAX_VALUE));
        rewriteMinSize = add(Setting.memory("auto-aof-rewrite-min-size", 64 << 20));
    }

    private <T> Supplier<T> add(Setting<T> setting) {
        return registry.setting(setting.checkedBy(value -> {
            if (!onDisk && !value.equals(setting.defaultValue())) {
                throw new IllegalArgumentException("it has no effect without a data directory");
            }
        }));
    }

    private static Path absolute(String path) {
        if (path.isEmpty()) {
            throw new IllegalArgumentException("it is empty. The working directory is '.'");
        }
        return Path.of(path).toAbsolutePath().normalize();
    }

    private static String dumpName(String name) {
        if (name.isEmpty() || name.matches("\\.\\.?|(?s).*[/\\\\\\x00].*")) {
            throw new IllegalArgumentException("dbfilename can't be a path, just a filename");
        }
        if (List.of(Disk.LOCK_NAME, LogDirectory.NAME, Manifest.PREFIX).contains(name)) {
            throw new IllegalArgumentException("that name is taken by another of Mortise's files");
        }
        return name;
    }
}
