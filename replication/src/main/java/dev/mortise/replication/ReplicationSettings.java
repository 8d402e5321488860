package dev.mortise.replication;

import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.catalog.Settings;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of replication, under Redis's names. */
final class ReplicationSettings {
    static final Setting<String> PRIMARY = Setting.of("replicaof", "", ReplicationSettings::normalize, text -> text)
            .alias("slaveof")
            .startupOnly();

    final Supplier<String> password;
    final Supplier<String> user;
    final Supplier<Long> backlogSize;
    final Supplier<Integer> backlogSeconds;
    final Supplier<Integer> timeoutSeconds;
    final Supplier<Integer> pingSeconds;
    final Supplier<Integer> syncDelaySeconds;
    final Supplier<Integer> priority;
    final Supplier<Integer> minReplicas;
    final Supplier<Integer> maxLagSeconds;
    final Supplier<Boolean> servesStaleData;
    final Supplier<String> announcedHost;
    final Supplier<Integer> announcedPort;
    final Supplier<Integer> shutdownSeconds;

    private final Settings.Value<String> primary;

    /** {@code onGuardChange} runs when a setting changes that refuses commands. */
    ReplicationSettings(Registry registry, Runnable onGuardChange) {
        primary = (Settings.Value<String>) registry.setting(PRIMARY);
        password = registry.setting(Setting.text("masterauth", "").alias("primaryauth"));
        user = registry.setting(Setting.text("masteruser", "").alias("primaryuser"));
        backlogSize = registry.setting(Setting.memory("repl-backlog-size", 10 << 20, 1, Long.MAX_VALUE));
        backlogSeconds = registry.setting(count("repl-backlog-ttl", 3600, 0));
        timeoutSeconds = registry.setting(count("repl-timeout", 60, 1));
        pingSeconds = registry.setting(count("repl-ping-replica-period", 10, 1).alias("repl-ping-slave-period"));
        syncDelaySeconds = registry.setting(count("repl-diskless-sync-delay", 0, 0));
        priority = registry.setting(count("replica-priority", 100, 0).alias("slave-priority"));
        minReplicas = registry.setting(count("min-replicas-to-write", 0, 0).alias("min-slaves-to-write"));
        maxLagSeconds = registry.setting(count("min-replicas-max-lag", 10, 0).alias("min-slaves-max-lag"));
        servesStaleData =
                registry.setting(Setting.flag("replica-serve-stale-data", true).alias("slave-serve-stale-data"));
        announcedHost = registry.setting(Setting.text("replica-announce-ip", "").alias("slave-announce-ip"));
        announcedPort = registry.setting(
                Setting.integer("replica-announce-port", 0, 0, 65535).alias("slave-announce-port"));
        shutdownSeconds = registry.setting(count("shutdown-timeout", 10, 0));
        Stream.of(minReplicas, maxLagSeconds, servesStaleData)
                .forEach(value -> ((Settings.Value<?>) value).onChange(onGuardChange));
    }

    private static Setting<Integer> count(String name, int defaultValue, int min) {
        return Setting.integer(name, defaultValue, min, Integer.MAX_VALUE);
    }

    private static String normalize(String text) {
        Address address = Address.parse(text);
        return address == null ? "" : address.host() + " " + address.port();
    }

    @Nullable
    Address primary() {
        return Address.parse(primary.get());
    }

    /** So that {@code CONFIG REWRITE} keeps the role. */
    void setPrimary(@Nullable Address address) {
        primary.prepare(address == null ? "" : address.host() + " " + address.port())
                .run();
    }
}
