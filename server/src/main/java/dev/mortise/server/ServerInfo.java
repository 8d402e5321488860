package dev.mortise.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mortise.api.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of {@code INFO} that describe the process. */
final class ServerInfo {
    static final String VERSION = readVersion();

    private ServerInfo() {}

    static void register(Registry registry, @Nullable Path configFile) {
        long start = System.nanoTime();
        byte[] runId = new byte[20];
        ThreadLocalRandom.current().nextBytes(runId);
        registry.info("server", info -> {
            long uptime = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
            info.add("mortise_version", VERSION);
            info.add(
                    "os",
                    Stream.of("os.name", "os.version", "os.arch")
                            .map(System::getProperty)
                            .collect(Collectors.joining(" ")));
            info.add("java_version", Runtime.version());
            info.add("config_file", configFile == null ? "" : configFile);
            info.add("process_id", ProcessHandle.current().pid());
            info.add("run_id", HexFormat.of().formatHex(runId));
            info.add("uptime_in_seconds", uptime);
            info.add("uptime_in_days", TimeUnit.SECONDS.toDays(uptime));
        });
        registry.info("memory", info -> {
            ProcessUsage.residentBytes().ifPresent(bytes -> info.addBytes("used_memory_rss", bytes));
            info.add(
                    "jvm_heap_used",
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
            info.add("jvm_heap_max", Runtime.getRuntime().maxMemory());
        });
        registry.info("cpu", ProcessUsage::describeProcessorTime);
    }

    private static String readVersion() {
        try (InputStream in = requireNonNull(ServerInfo.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
