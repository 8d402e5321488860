package dev.mortise.embedded;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.mortise.Mortise;
import dev.mortise.api.Bytes;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.netty.util.Version;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mortise is a good guest in another program's JVM. */
class HostProgramTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path directory;

    @Test
    void worksBesideTheHostsOlderNettyWithNoJvmFlag() {
        Version.identify()
                .forEach((name, version) -> assertTrue(version.artifactVersion().startsWith("4.1."), name));
        assertTrue(Version.identify().containsKey("netty-transport"));
        List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
        assertFalse(flags.stream().anyMatch(flag -> flag.startsWith("--") || flag.contains("netty")), flags::toString);

        try (Mortise mortise = Mortise.builder().port(0).start();
                RedisClient client = RedisClient.create(RedisURI.create(LOOPBACK, mortise.port()))) {
            RedisCommands<String, String> lettuce = client.connect().sync();
            lettuce.set("from", "the network");
            assertEquals("the network", mortise.callText("SET", "from", "the host", "GET"));
            assertEquals("the host", lettuce.get("from"));
        }
    }

    @Test
    void compilesAModuleAgainstTheJar() {
        Path source = Path.of(
                System.getProperty("mortise.root"), "examples/src/main/java/dev/mortise/examples/NewTypeModule.java");
        try (Mortise mortise = Mortise.builder().loadModule(source).start()) {
            assertEquals(2L, mortise.call("NTINSERT", "list", 1, 2));
        }
    }

    @Test
    void compressesWithTheRelocatedLibrary() {
        String value = "abc".repeat(10_000);
        try (Mortise mortise = Mortise.builder().start()) {
            mortise.call("SET", "original", value);
            Bytes payload = (Bytes) mortise.call("DUMP", "original");
            mortise.call("RESTORE", "copy", 0, payload);

            assertTrue(payload.length() < value.length() / 10);
            assertEquals(value, mortise.callText("GET", "copy"));
        }
    }

    @Test
    void aHundredStartsAndStopsLeaveNoThreadOrFileDescriptor() throws Exception {
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        serveOnce(1); // The JVM opens jars and devices on their first use, and keeps them.
        long descriptorsBefore = openDescriptors();

        for (int run = 2; run <= 100; run++) {
            serveOnce(run);
            // After each run, or a collection could close what was leaked.
            assertTrue(openDescriptors() <= descriptorsBefore, "descriptors left open by run " + run);
        }

        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(threadsBefore);
        for (Thread thread : started) {
            thread.join(PATIENCE.toMillis());
            assertFalse(thread.isAlive(), thread.getName());
        }
    }

    /** Closes with a client still connected, and a rewrite just begun. */
    private void serveOnce(long run) throws IOException {
        try (Socket socket = new Socket();
                Mortise mortise = Mortise.builder().directory(directory).port(0).start()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), mortise.port()));
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write("INCR runs\r\n".getBytes(US_ASCII));
            assertEquals(
                    ":" + run, new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine());
            mortise.call("BGREWRITEAOF");
        }
    }

    /** The least of many readings: the JVM's own threads open files such as the cgroup's for a moment. */
    private static long openDescriptors() {
        UnixOperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class);
        return LongStream.range(0, 200)
                .map(reading -> system.getOpenFileDescriptorCount())
                .min()
                .orElseThrow();
    }
}
