package dev.mortise.tests.replication;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/** Stock Sentinels fail over between Mortise servers, and Jedis follows them. */
class SentinelTest {
    private static final String NAME = "shop";

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @EnumSource
    void aKilledPrimaryIsReplacedAndRejoins(Peer peer) {
        Path sentinelProgram = peer.program("server");
        Path config = sandbox.file("primary.conf", "");
        Path directory = sandbox.directory();
        int port = Sandbox.freePort();
        Supplier<ChildProcess> launch = () -> sandbox.run(
                Repository.LAUNCHER,
                config,
                "--port",
                port,
                "--dir",
                directory,
                "--loadmodule",
                Repository.ROOT.resolve("examples/src/main/java/dev/mortise/examples/NewTypeModule.java"));
        ChildProcess primary = launch.get();
        assertTrue(primary.becomesReady(), primary::output);
        List<Node> replicas = Stream.generate(
                        () -> Node.of(sandbox).follow(port).awaitLink())
                .limit(2)
                .toList();
        List<Node> sentinels = Stream.generate(() -> startSentinel(sentinelProgram, port))
                .limit(3)
                .toList();
        sentinels.forEach(sentinel -> Await.until(
                "the Sentinels know each other and the replicas",
                () -> sentinel.client().text("INFO", "sentinel").contains("slaves=2,sentinels=3")));
        Set<HostAndPort> addresses = sentinels.stream()
                .map(sentinel -> new HostAndPort(Sandbox.LOOPBACK, sentinel.port()))
                .collect(Collectors.toSet());

        try (RedisSentinelClient jedis = RedisSentinelClient.builder()
                .masterName(NAME)
                .sentinels(addresses)
                .build()) {
            AtomicLong confirmed = new AtomicLong();
            CompletableFuture<?> writer = CompletableFuture.runAsync(
                    () -> assertThrows(JedisException.class, () -> writeUntilFailure(jedis, confirmed)));
            Await.until("writes are confirmed", () -> confirmed.get() >= 200);
            primary.kill();
            writer.join();

            Await.until("Jedis writes to a new primary", () -> writes(jedis));
            Node promoted = replicas.stream()
                    .map(node -> new Node(node.port(), sandbox.connect(node.port())))
                    .filter(node -> node.client().info("role").equals("master"))
                    .findAny()
                    .orElseThrow();
            for (long n = 1; n <= confirmed.get(); n++) {
                assertEquals(1L, promoted.run("NTLEN list:" + n));
            }

            assertTrue(launch.get().becomesReady());
            Node old = new Node(port, sandbox.connect(port));
            Await.until("the old primary rejoins", () -> isFollowing(port, promoted));
            assertThrows(
                    UncheckedIOException.class,
                    () -> old.run("PING"),
                    "Sentinel closes the clients of a server whose role changes");
            assertEquals("1", sandbox.connect(port).call("GET", "after"));
        }
    }

    private Node startSentinel(Path program, int primaryPort) {
        int port = Sandbox.freePort();
        Path config = sandbox.file("sentinel.conf", """
                bind 127.0.0.1
                port %d
                sentinel monitor %s 127.0.0.1 %d 2
                sentinel down-after-milliseconds %2$s 1000
                sentinel failover-timeout %2$s 3000
                """.formatted(port, NAME, primaryPort));
        ChildProcess process = sandbox.run(program, config, "--sentinel");
        Await.until(process::output, () -> process.output().contains("+monitor"));
        Node sentinel = new Node(port, sandbox.connect(port));
        sentinel.client().ok("SENTINEL", "DEBUG", "info-period", 300, "publish-period", 200, "ping-period", 200);
        return sentinel;
    }

    private static void writeUntilFailure(RedisSentinelClient jedis, AtomicLong confirmed) {
        for (long n = 1; ; n++) {
            jedis.executeCommand(new CommandArguments(() -> Resp.bytes("NTINSERT"))
                    .key("list:" + n)
                    .add(n));
            if (jedis.waitReplicas("list:" + n, 2, 1000) == 2) {
                confirmed.set(n);
            }
        }
    }

    private static boolean writes(RedisSentinelClient jedis) {
        try {
            return jedis.set("after", "1").equals("OK");
        } catch (JedisException stillDown) {
            return false;
        }
    }

    private static boolean isFollowing(int port, Node primary) {
        try (RespClient client = new RespClient(Sandbox.LOOPBACK, port)) {
            String info = client.text("INFO", "replication");
            return info.contains("master_port:" + primary.port()) && info.contains("master_link_status:up");
        } catch (UncheckedIOException closedBySentinel) {
            return false;
        }
    }
}
